/* SPDX-License-Identifier: GPL-2.0 */
/* What the host's unit tests share. SEED in the environment replays a run. */
#ifndef NC_UNIT_TEST_H
#define NC_UNIT_TEST_H

#include <math.h>
#include <sys/mman.h>

#include "../lib/host.h"

/* The harness has its own. */
#undef ARRAY_SIZE
#include "collect/lines.h"

static inline void seed_random(void)
{
	const char *seed = getenv("SEED");

	srand48(seed ? atol(seed) : 1);
}

static inline double gaussian(void)
{
	return sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48());
}

static inline struct lines *lines_of(const void *data, size_t size)
{
	int fd = memfd_create("input", 0);

	if (write(fd, data, size) != (ssize_t)size || lseek(fd, 0, SEEK_SET))
		abort();
	return lines_from_fd(fd, "input");
}

static inline struct lines *lines_of_text(const char *text)
{
	return lines_of(text, strlen(text));
}

#endif
