/* SPDX-License-Identifier: GPL-2.0 */
/* The command check, and what its flags say. */
#ifndef NC_CHECK_SUBJECT_H
#define NC_CHECK_SUBJECT_H

#include "core/cmd/options.h"

extern struct check_flags {
	struct values config, against;
	const char *arch;
} check_flags;

int cmd_check(const struct options *options);

#endif
