/* SPDX-License-Identifier: GPL-2.0 */
/* The core's commands, and what others share with them. */
#ifndef NC_CMD_COMMANDS_H
#define NC_CMD_COMMANDS_H

#include "core/cmd/options.h"

/* For a command that prints a report. */
#define REPORT_FLAGS "output,json,brief,full,pid,sort"

int cmd_show(const struct options *options);
int cmd_run(const struct options *options);
int cmd_top(const struct options *options);
int print_report(const struct output *out, const struct options *options,
		 const struct report *report);

#endif
