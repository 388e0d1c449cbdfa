/* SPDX-License-Identifier: GPL-2.0 */
/* Recordings: a window for each interval, in the lines that debugfs uses. */
#ifndef NC_COLLECT_RECORDING_H
#define NC_COLLECT_RECORDING_H

#include "collect/rows.h"
#include "model/report.h"

#define RECORDING_VERSION 1

void recording_begin(FILE *out);
void recording_write(FILE *out, const struct snapshot *window, const struct snapshot *previous);
void recording_end(FILE *out);
bool recording_read(struct lines *lines, const struct range *range, struct report *report);
__must_check struct error *recording_load(const char *path, const struct range *range,
					  struct report *report);

#endif
