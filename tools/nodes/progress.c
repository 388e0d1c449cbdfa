// SPDX-License-Identifier: GPL-2.0
/* Shows progress on standard error: a bar on a terminal, and otherwise a line for each step. */
#include "nodes/nodes.h"

#define BAR_WIDTH 30

/* Shows that @done steps are over, and that the next begins. */
void progress_show(const struct progress *progress, size_t done)
{
	u64 each_ns = (now_ns() - progress->start_ns) / MAX(done, 1);
	u64 left_s = each_ns * (progress->steps - done) / NS_PER_S;
	struct phrase step = phrase("%s %zu of %zu", progress->step, done + 1, progress->steps);
	char bar[BAR_WIDTH + 1] = {};

	if (!isatty(STDERR_FILENO)) {
		fprintf(stderr, "numacost: %s\n", step.s);
		return;
	}
	memset(bar, '#', BAR_WIDTH * done / MAX(progress->steps, 1));
	fprintf(stderr, "\r[%-*s] %s%-24s", BAR_WIDTH, bar, step.s,
		done ? phrase(", %llu:%02llu left", left_s / 60, left_s % 60).s : "");
}

void progress_clear(void)
{
	if (isatty(STDERR_FILENO))
		fprintf(stderr, "\r%*s\r", WIDTH - 1, "");
}
