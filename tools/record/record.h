/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recording is a series of samples, each the window of one interval. It is either text, in
 * the lines that debugfs uses, or small. docs/reference.md gives both formats.
 */
#ifndef NC_RECORD_RECORD_H
#define NC_RECORD_RECORD_H

#include "core/cmd/options.h"
#include "record/small.h"

enum recording_version { RECORDING_TEXT = 1, RECORDING_SMALL = 2 };

/* A recording that is being written. */
struct recorder {
	FILE *out;
	enum recording_version version;
	struct column_store store;
};

size_t rows_write(FILE *out, enum table_id table, const void *row);
void recorder_begin(struct recorder *recorder, FILE *out, enum recording_version version);
__must_check struct error *recorder_write(struct recorder *recorder, const struct snapshot *window,
					  const struct snapshot *previous);
void recorder_end(struct recorder *recorder);
void recorder_free(struct recorder *recorder);

/* A recording that is being read: a file, or a folder of parts. */
struct recording {
	struct lines *lines;
	struct folder *folder;	/* NULL for a file */
	u64 version;
	struct column_store store;
	struct snapshot sample;	/* the latest */
	u64 samples;		/* so far */
	bool done;		/* its end mark has been read, so it is not cut off */
};

bool recording_open(struct recording *recording, struct lines *lines);
bool recording_next(struct recording *recording);
bool recording_is_usable(const struct recording *recording);
void recording_warn_if_cut(const struct recording *recording, u64 samples);
void recording_free(struct recording *recording);
bool has_parts(const char *path);

/* The part of a recording that --from and --to ask for. */
struct range {
	struct moment {
		enum { MOMENT_NONE, MOMENT_OFFSET, MOMENT_TIME, MOMENT_DATE } kind;
		s64 ns;	/* since the recording's start, midnight or 1970, in local time */
	} from, to;
};

__must_check struct error *range_parse(struct range *range, const char *from, const char *to);
bool is_past(const struct moment *moment, const struct span *sample);
bool recording_read(struct recording *recording, const struct range *range, struct report *report);
__must_check struct error *recording_load(const char *path, const struct range *range,
					  struct report *report);

/* What --from and --to say, for report and diff. */
extern struct range chosen_range;

#endif
