/* SPDX-License-Identifier: GPL-2.0 */
/* The commands record and report, and what their flags say. */
#ifndef NC_RECORD_SUBJECT_H
#define NC_RECORD_SUBJECT_H

#include "core/cmd/options.h"
#include "record/recording.h"

extern struct record_flags {
	bool small;
	const char *input, *from, *to;
	struct range range;	/* of those two; diff takes them too */
} record_flags;

int cmd_record(const struct options *options);
int cmd_report(const struct options *options);

#endif
