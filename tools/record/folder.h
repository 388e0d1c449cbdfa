/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The flight recorder keeps a recording in a folder, as a series of parts. Each part is a small
 * recording that can be read alone, and in which the machine's clock runs evenly.
 */
#ifndef NC_RECORD_FOLDER_H
#define NC_RECORD_FOLDER_H

#include "record/record.h"

/* Ends the first line of a part, and of no other recording. */
#define PART_MARK " flight=1\n"

struct part {
	u64 number;		/* one is left out where the clock was set back */
	struct date_row start;	/* its name has only the whole seconds */
	u64 bytes;		/* once it has been opened */
};

/* The files of a folder that are named like parts, the oldest first. */
struct parts {
	int folder;
	struct part *items;
	size_t count;
};

struct phrase part_name(const struct part *part);
bool parts_list(struct parts *parts, int folder);
int part_open(const struct parts *parts, struct part *part);
bool part_is_own(const struct parts *parts, struct part *part);
struct span parts_outer_sample(const struct parts *parts, bool last, struct phrase *scope);

static inline bool clock_jumped(u64 ns, u64 expected_ns)
{
	return MAX(ns, expected_ns) - MIN(ns, expected_ns) > MAX_DATE_ERROR_NS;
}

/* A folder that is being written. */
struct flight {
	const char *path;
	u64 max_bytes, block_bytes;
	struct parts parts;		/* only its own */
	int fd;				/* of the last, or -1 */
	struct recorder recorder;
	struct output held;		/* what the recorder has made, until there is room for it */
	struct snapshot written;	/* the state that the last part has given */
	struct phrase scope;		/* of the parts that it had before */
	struct span last;		/* the latest sample */
};

__must_check struct error *flight_parse_size(const char *text, u64 *bytes);
__must_check struct error *flight_open(struct flight *flight, const char *path, u64 max_bytes);
__must_check struct error *flight_write(struct flight *flight, const struct snapshot *window);
__must_check struct error *flight_close(struct flight *flight);
void restore_state(struct snapshot *sample, struct snapshot *known);

/* What it takes to make a sample follow on from those before it. */
struct seam {
	u64 unix_ns, now_ns, loaded_ns;	/* as the latest sample had them */
	u64 highest_id;
	u64 clock_shift_ns, id_shift, cgroup_shift;
};

void seam_join(struct seam *seam, struct snapshot *sample, bool starts_part);

/* A folder that is being read. */
struct folder {
	struct parts parts;
	size_t next;
	struct recording part;		/* has no lines between parts */
	char *part_path;
	struct seam seam;
	const struct range *sought;	/* while it is set, parts outside it are passed over */
	struct span first;		/* the first sample, if a range is sought */
};

bool folder_open(struct recording *recording);
bool folder_next(struct recording *recording);
void folder_free(struct folder *folder);

#endif
