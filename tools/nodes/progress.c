// SPDX-License-Identifier: GPL-2.0
/* Shows progress on standard error: a bar on a terminal, and otherwise a line for each step. */
#include "nodes/nodes.h"

#define BAR_WIDTH 30

/* Shows that @done steps are over, and that the next begins. */
void progress_show(const char *noun, size_t done, size_t steps)
{
	static u64 start_ns;
	u64 left_s = done ? (now_ns() - start_ns) / done * (steps - done) / NS_PER_S : 0;
	struct phrase step = phrase("%s %zu of %zu", noun, done + 1, steps);
	char bar[BAR_WIDTH + 1] = {};

	if (!done)
		start_ns = now_ns();
	if (!isatty(STDERR_FILENO)) {
		fprintf(stderr, "numacost: %s\n", step.s);
		return;
	}
	memset(bar, '#', BAR_WIDTH * done / MAX(steps, 1));
	fprintf(stderr, "\r[%-*s] %s%-24s", BAR_WIDTH, bar, step.s,
		done ? phrase(", %llu:%02llu left", left_s / 60, left_s % 60).s : "");
}

void progress_clear(void)
{
	if (isatty(STDERR_FILENO))
		fprintf(stderr, "\r%*s\r", WIDTH - 1, "");
}
