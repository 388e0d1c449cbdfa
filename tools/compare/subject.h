/* SPDX-License-Identifier: GPL-2.0 */
/* The commands diff and ab, and what their flags say. */
#ifndef NC_COMPARE_SUBJECT_H
#define NC_COMPARE_SUBJECT_H

#include "core/cmd/options.h"

extern struct ab_flags {
	struct values vary;
	const char *param, *metric, *prepare;
	u64 runs, warmup;
	bool probed, markdown;
} ab_flags;

int cmd_diff(const struct options *options);
int cmd_ab(const struct options *options);

#endif
