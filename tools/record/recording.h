/* SPDX-License-Identifier: GPL-2.0 */
/* Recordings: a window for each interval, in the lines that debugfs uses, or packed small. */
#ifndef NC_COLLECT_RECORDING_H
#define NC_COLLECT_RECORDING_H

#include "record/sheet.h"
#include "core/model/report.h"

enum recording_version { RECORDING_TEXT = 1, RECORDING_SMALL = 2 };

/* A recording as far as it has been read. */
struct recording {
	struct lines *lines;
	u64 version;
	struct sheets sheets;
	struct snapshot sample;	/* the latest */
	u64 samples;
	bool done;		/* its end has been seen */
};

bool recording_open(struct recording *recording, struct lines *lines);
bool recording_next(struct recording *recording);
bool recording_ended_well(const struct recording *recording);
void recording_warn_if_cut(const struct recording *recording, u64 samples);
void recording_free(struct recording *recording);

bool recording_read(struct recording *recording, const struct range *range, struct report *report);
__must_check struct error *recording_load(const char *path, const struct range *range,
					  struct report *report);

#endif
