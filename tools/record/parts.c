// SPDX-License-Identifier: GPL-2.0
/* Names and finds the parts in a folder, and tells them from files that are not the recorder's. */
#include <dirent.h>

#include "record/folder.h"

#define PREFIX "numacost-"
#define SUFFIX "-%Y%m%dT%H%M%S%z.rec"

struct phrase part_name(const struct part *part)
{
	long offset_s = part->start.utc_offset_s % 86400 / 60 * 60;
	time_t seconds = (time_t)(part->start.unix_ns / NS_PER_S) + offset_s;
	struct phrase suffix;
	struct tm local;

	gmtime_r(&seconds, &local)->tm_gmtoff = offset_s;
	strftime(suffix.s, sizeof(suffix.s), SUFFIX, &local);
	return phrase(PREFIX "%06llu%s", part->number, suffix.s);
}

static bool parse_name(struct part *part, const char *name)
{
	struct tm local = {};
	char *suffix;

	if (!starts(name, PREFIX))
		return false;
	*part = (struct part) { strtoull(name + strlen(PREFIX), &suffix, 10) };
	if (!strptime(suffix, SUFFIX, &local))
		return false;
	part->start.utc_offset_s = local.tm_gmtoff;
	part->start.unix_ns = (timegm(&local) - part->start.utc_offset_s) * NS_PER_S;
	return same(name, part_name(part).s);
}

/* It opens none of them. Sets errno if it fails. */
bool parts_list(struct parts *parts, int folder)
{
	struct dirent **entries __free = NULL;
	int count = scandirat(folder, ".", &entries, NULL, versionsort);
	struct part part;

	*parts = (struct parts) { folder };
	for (int i = 0; i < count; i++) {
		if (parse_name(&part, entries[i]->d_name))
			*push(parts->items, parts->count) = part;
		free(entries[i]);
	}
	return count >= 0;
}

/* A crash can leave a new part empty, or as nothing but zeroes. */
static bool has_mark_or_nothing(int fd)
{
	char bytes[4096] = {};
	ssize_t size = pread(fd, bytes, 255, 0);

	if (starts(bytes, "numacost-recording ")) {
		bytes[strcspn(bytes, "\n") + 1] = '\0';
		return strstr(bytes, PART_MARK);
	}
	for (off_t at = size; size > 0; at += size) {
		for_each(byte, bytes, size)
			if (*byte)
				return false;
		size = pread(fd, bytes, sizeof(bytes), at);
	}
	return !size;
}

/* Returns a descriptor, or -1. errno is then ENOENT if the file is gone, or is not a part. */
int part_open(const struct parts *parts, struct part *part)
{
	struct phrase name = part_name(part);
	struct stat status;

	if (fstatat(parts->folder, name.s, &status, AT_SYMLINK_NOFOLLOW))
		return -1;
	part->bytes = status.st_size;
	if (S_ISREG(status.st_mode)) {
		int fd = openat(parts->folder, name.s, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

		if (fd < 0 || has_mark_or_nothing(fd))
			return fd;
		close(fd);
	}
	errno = ENOENT;
	return -1;
}

bool part_is_own(const struct parts *parts, struct part *part)
{
	int fd = part_open(parts, part);

	return fd >= 0 && !close(fd);
}

/* The first or the @last sample that can be read, or zeroes. @scope may be NULL. */
struct span parts_outer_sample(const struct parts *parts, bool last, struct phrase *scope)
{
	struct span span = {};

	for (size_t i = 0; i < parts->count && !span.ns; i++) {
		int fd = part_open(parts, &parts->items[last ? parts->count - 1 - i : i]);
		struct recording part __cleanup(recording_free) = {};

		if (fd < 0)
			continue;
		for (bool more = recording_open(&part, lines_from_fd(fd, ""));
		     more && recording_next(&part); more = last) {
			span = span_of(&part.sample, 0);
			if (scope && part.samples == 1)
				*scope = describe_scope(&part.sample);
		}
		lines_close(part.lines);
	}
	return span;
}

/* Whether @path is a folder that is one recording. */
bool has_parts(const char *path)
{
	int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct parts parts;
	bool any = false;

	if (folder < 0)
		return false;
	parts_list(&parts, folder);
	for_each(part, parts.items, parts.count)
		any = any || part_is_own(&parts, part);
	free(parts.items);
	close(folder);
	return any;
}
