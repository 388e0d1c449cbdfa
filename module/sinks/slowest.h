/* SPDX-License-Identifier: GPL-2.0 */
/* The sink that keeps the slowest events of any window, however many the slow log has dropped. */
#ifndef NC_SINKS_SLOWEST_H
#define NC_SINKS_SLOWEST_H

#include "sinks/story.h"

struct nc_kept {
	u64 seq;		/* its number in the slow log */
	u64 round;		/* of the reading that collected it */
	struct nc_story story;
};

int nc_slowest_init(void);
void nc_slowest_exit(void);
void nc_slowest_add(const struct nc_story *story, u64 seq);

/* What the first returns, in the order of the log, lasts until the second. */
const struct nc_kept *nc_slowest_begin(unsigned int *count);
void nc_slowest_end(void);

#endif
