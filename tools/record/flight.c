// SPDX-License-Identifier: GPL-2.0
/* Writes samples into a folder, and deletes its oldest parts before it would exceed its size. */
#include <sys/file.h>
#include <sys/statvfs.h>

#include "cgroups/cgroups.h"
#include "record/folder.h"

#define MIN_BYTES (64 << 10)
/* The oldest part goes as a whole, and a part is read from its start, so parts are small. */
#define MIN_PARTS 16
#define MAX_PART_BYTES (4 * MIB)
/* What a name may take of the folder's own blocks. */
#define NAME_BYTES 128

/* As for dd, K and KiB are 1024 bytes, and KB is 1000. */
struct error *flight_parse_size(const char *text, u64 *bytes)
{
	static const char prefixes[] = "KMGT";
	const char *unit = text + strspn(text, "0123456789.");
	char *end;
	double size = strtod(text, &end);
	bool valid = end == unit && unit > text;

	unit += *unit == ' ';
	if (*unit && strchr(prefixes, toupper(*unit))) {
		size *= pow(strcasecmp(unit + 1, "B") ? 1024 : 1000,
			    strchr(prefixes, toupper(*unit)) - prefixes + 1);
		unit += strcasecmp(unit + 1, "iB") ? 1 : 2;
	}
	if (!valid || (*unit && strcasecmp(unit, "B") != 0) || size > 1e18)
		return error_new("--max-size takes a size such as 500M, 1G or 1.5GiB, not '%s'", text);
	*bytes = (u64)size;
	return size < MIN_BYTES ? error_new("--max-size must be at least 64K, not '%s'", text) : NULL;
}

static struct error *cannot_write(const struct flight *flight)
{
	return error_new("cannot record into the folder %s: %s", flight->path, strerror(errno));
}

/* The folder stays locked until it is closed, or this process ends. */
struct error *flight_open(struct flight *flight, const char *path, u64 max_bytes)
{
	struct parts *parts = &flight->parts;
	struct statvfs disk;
	size_t own = 0;
	int folder;

	*flight = (struct flight) { path, max_bytes, .fd = -1 };
	if (mkdir(path, 0777) && errno != EEXIST)
		return cannot_write(flight);
	folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC | (is_own_link(path) ? 0 : O_NOFOLLOW));
	if (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return error_new("another numacost is recording into %s; stop it, or choose another folder",
				 path);
	if (folder < 0 || fstatvfs(folder, &disk) || !parts_list(parts, folder))
		return cannot_write(flight);
	flight->block_bytes = MAX(disk.f_frsize, 512);
	for_each(part, parts->items, parts->count)
		if (part_is_own(parts, part))
			parts->items[own++] = *part;
	parts->count = own;
	flight->last = parts_outer_sample(parts, true, &flight->scope);
	flight->held.file = must(open_memstream(&flight->held.text, &flight->held.size));
	return NULL;
}

static struct part *newest(const struct flight *flight)
{
	return &flight->parts.items[flight->parts.count - 1];
}

static u64 on_disk(const struct flight *flight, const struct part *part)
{
	u64 blocks = (part->bytes + flight->block_bytes - 1) / flight->block_bytes;

	return blocks * flight->block_bytes + NAME_BYTES;
}

/* Keeps the newest parts that fit. One block is set aside for the folder itself. */
static struct error *make_room(struct flight *flight)
{
	struct parts *parts = &flight->parts;
	u64 bytes = flight->block_bytes;
	size_t excess = parts->count;

	while (excess && bytes + on_disk(flight, &parts->items[excess - 1]) <= flight->max_bytes)
		bytes += on_disk(flight, &parts->items[--excess]);
	if (excess == parts->count)
		return error_new("a sample of %zu bytes does not fit into --max-size; give a larger one",
				 flight->held.size);
	/* Someone may have put a file of their own in a part's place. */
	for_each(part, parts->items, excess)
		if (part_is_own(parts, part) && unlinkat(parts->folder, part_name(part).s, 0) &&
		    errno != ENOENT)
			return cannot_write(flight);
	parts->count -= excess;
	memmove(parts->items, parts->items + excess, parts->count * sizeof(*parts->items));
	return NULL;
}

/* Moves what is held into the newest part, which this creates if need be. */
static struct error *write_held(struct flight *flight)
{
	struct output *held = &flight->held;
	bool is_new = flight->fd < 0;
	struct error *error;

	fflush(held->file);
	newest(flight)->bytes += held->size;
	error = make_room(flight);
	while (!error && flight->fd < 0) {
		flight->fd = openat(flight->parts.folder, part_name(newest(flight)).s,
				    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
		if (flight->fd < 0 && errno != EEXIST)
			return cannot_write(flight);
		newest(flight)->number += flight->fd < 0;
	}
	for (ssize_t done = 0, size; !error && (size_t)done < held->size; done += size) {
		size = write(flight->fd, held->text + done, held->size - done);
		error = size < 0 ? cannot_write(flight) : NULL;
	}
	/* On a full disk, each restart would leave one more part without a sample. */
	if (error && is_new && flight->fd >= 0)
		unlinkat(flight->parts.folder, part_name(newest(flight)).s, 0);
	rewind(held->file);
	return error;
}

static struct error *end_part(struct flight *flight)
{
	struct error *error;

	if (flight->fd < 0)
		return NULL;
	recorder_end(&flight->recorder);
	error = write_held(flight);
	recorder_free(&flight->recorder);
	snapshot_free(&flight->written);
	close(flight->fd);
	flight->fd = -1;
	return error;
}

static void begin_part(struct flight *flight, const struct date_row *start, bool set_back)
{
	u64 number = flight->parts.count ? newest(flight)->number + 1 + set_back : 1;

	*push(flight->parts.items, flight->parts.count) = (struct part) { number, *start };
	recorder_begin(&flight->recorder, flight->held.file, RECORDING_SMALL);
	fseek(flight->held.file, -1, SEEK_CUR);
	fputs(PART_MARK, flight->held.file);
}

static void add_state(struct snapshot *sum, const struct snapshot *window, bool with_cgroups)
{
	for (enum table_id id = 0; id < nr_tables; id++)
		if (schema_of(id)->presence == STATE && (with_cgroups || id != TABLE_cgroup))
			snapshot_add_table(sum, window, id);
}

/* @window must describe the whole state, as a live one does. */
struct error *flight_write(struct flight *flight, const struct snapshot *window)
{
	u64 part_bytes = MIN(flight->max_bytes / MIN_PARTS, MAX_PART_BYTES);
	u64 expected_ns = flight->last.start.unix_ns + flight->last.ns;
	struct span span = span_of(window, 0);
	bool jumped = span.start.unix_ns && clock_jumped(span.start.unix_ns, expected_ns);
	struct error *error = NULL;

	if (flight->fd < 0 && flight->last.ns && !same(flight->scope.s, describe_scope(window).s))
		return error_new("the folder %s is a recording of %s; choose another for this scope",
				 flight->path, *flight->scope.s ? flight->scope.s : "the whole machine");
	if (flight->fd < 0 || newest(flight)->bytes >= part_bytes || jumped ||
	    span.start.utc_offset_s != flight->last.start.utc_offset_s) {
		error = end_part(flight);
		begin_part(flight, &span.start, jumped && span.start.unix_ns < expected_ns);
	}
	flight->last = span;
	error = error ?: recorder_write(&flight->recorder, window, &flight->written);
	add_state(&flight->written, window, true);
	return error ?: write_held(flight);
}

struct error *flight_close(struct flight *flight)
{
	struct error *error = end_part(flight);

	fclose(flight->held.file);
	free(flight->held.text);
	free(flight->parts.items);
	close(flight->parts.folder);
	return error;
}

static void restore_cgroup(struct snapshot *sample, const struct snapshot *known, u64 id)
{
	const void *row = snapshot_find(known, TABLE_cgroup, &id);

	if (row && !snapshot_find(sample, TABLE_cgroup, &id))
		snapshot_put(sample, TABLE_cgroup, row);
}

/*
 * Gives a recorded @sample back the state that it does not repeat, which @known collects. Of
 * the cgroups, which can be many, it gets those that it has costs of.
 */
void restore_state(struct snapshot *sample, struct snapshot *known)
{
	add_state(known, sample, true);
	add_state(sample, known, false);
	for (enum table_id table = 0; table < nr_tables; table++)
		for_each_cgroup_id(id, sample, table)
			restore_cgroup(sample, known, *id);
}
