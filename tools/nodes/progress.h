/* SPDX-License-Identifier: GPL-2.0 */
/* How far a long command has got: a bar on a terminal, and otherwise a line for each step. */
#ifndef NC_NODES_PROGRESS_H
#define NC_NODES_PROGRESS_H

#include "core/base/util.h"

struct progress {
	const char *step;	/* what a step is called */
	size_t steps;
	u64 start_ns;
};

void progress_show(const struct progress *progress, size_t done);
void progress_clear(void);

#endif
