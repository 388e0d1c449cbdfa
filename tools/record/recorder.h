/* SPDX-License-Identifier: GPL-2.0 */
/* Samples into a recording, of either version. */
#ifndef NC_COLLECT_RECORDER_H
#define NC_COLLECT_RECORDER_H

#include "record/recording.h"

struct recorder {
	FILE *out;
	enum recording_version version;
	struct sheets sheets;
};

void recorder_begin(struct recorder *recorder, FILE *out, enum recording_version version);
__must_check struct error *recorder_write(struct recorder *recorder, const struct snapshot *window,
					  const struct snapshot *previous);
void recorder_end(struct recorder *recorder);
void recorder_free(struct recorder *recorder);

#endif
