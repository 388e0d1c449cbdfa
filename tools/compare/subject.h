/* SPDX-License-Identifier: GPL-2.0 */
/* The commands diff and ab. */
#ifndef NC_COMPARE_SUBJECT_H
#define NC_COMPARE_SUBJECT_H

#include "core/cmd/options.h"

extern const struct flag ab_flags[];

int cmd_diff(const struct options *options);
int cmd_ab(const struct options *options);

#endif
