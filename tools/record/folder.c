// SPDX-License-Identifier: GPL-2.0
/* Reads the parts of a folder as one recording, while a recorder may be adding and deleting some. */
#include "record/folder.h"

/* The recording's lines are the folder's. They are never read, and only take its errors. */
bool folder_open(struct recording *recording)
{
	struct lines *lines = recording->lines;
	struct folder *folder = must(calloc(1, sizeof(*folder)));

	recording->folder = folder;
	lines->unnumbered = true;
	lines->end = LINES_EOF;
	if (!parts_list(&folder->parts, lines->fd))
		return lines_fail(lines, "%s", strerror(errno));
	return folder->parts.count ||
	       lines_fail(lines, "this folder is no recording; name a file in it, or make one with: numacost record --max-size SIZE -o FOLDER");
}

static bool is_past_at(const struct folder *folder, const struct moment *moment, struct date_row date)
{
	return is_past(moment, &(struct span) { minus(date.unix_ns, folder->first.start.unix_ns), 0, date });
}

/* Goes by names alone. A part ends before the one with the next number starts. */
static bool is_outside(const struct folder *folder, const struct part *part, const struct range *range)
{
	const struct part *next = part + 1;

	if (range->to.kind && is_past_at(folder, &range->to, part->start))
		return true;
	return range->from.kind && next < folder->parts.items + folder->parts.count &&
	       next->number == part->number + 1 &&
	       !is_past_at(folder, &range->from, (struct date_row) {
			next->start.unix_ns + NS_PER_S - 1, part->start.utc_offset_s });
}

static void close_part(struct folder *folder)
{
	if (!folder->part.lines)
		return;
	lines_close(folder->part.lines);
	recording_free(&folder->part);
	free(folder->part_path);
	folder->part = (struct recording) {};
}

/* False if the part is of no use. */
static bool open_part(struct folder *folder, const char *path, struct part *part)
{
	int fd;

	if (folder->sought && is_outside(folder, part, folder->sought))
		return false;
	fd = part_open(&folder->parts, part);
	if (fd < 0 && errno != ENOENT)
		warn("cannot open %s/%s: %s", path, part_name(part).s, strerror(errno));
	if (fd < 0)
		return false;
	folder->part_path = aprintf("%s/%s", path, part_name(part).s);
	return recording_open(&folder->part, lines_from_fd(fd, folder->part_path));
}

/* One that is unfinished, or that a crash has cut off or left without a header, is not. */
static bool is_damaged(const struct recording *part)
{
	return part->lines && part->version && part->lines->end != LINES_EOF &&
	       part->lines->end != LINES_CUT;
}

bool folder_next(struct recording *recording)
{
	struct folder *folder = recording->folder;
	struct recording *part = &folder->part;
	bool is_open = part->lines;

	while (!is_open || !recording_next(part)) {
		if (is_damaged(part))
			warn("leaving out the rest of a part: %s", part->lines->error);
		close_part(folder);
		recording->done = folder->next == folder->parts.count;
		if (recording->done)
			return false;
		is_open = open_part(folder, recording->lines->name, &folder->parts.items[folder->next++]);
	}
	SWAP(recording->sample, part->sample);
	seam_join(&folder->seam, &recording->sample, part->samples == 1);
	recording->samples++;
	return true;
}

void folder_free(struct folder *folder)
{
	if (!folder)
		return;
	close_part(folder);
	free(folder->parts.items);
	free(folder);
}
