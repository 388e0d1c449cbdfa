// SPDX-License-Identifier: GPL-2.0
/* debugfs is parsed here without the reader's code, so that neither vouches for the other. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters.h"
#include "machine.h"

/* 0 where the kernel has no such counter. */
long long vmstat(const char *name)
{
	const char *at = strstr(slurp("/proc/vmstat"), text("\n%s ", name));

	return at ? atoll(at + strlen(name) + 2) : 0;
}

long long faults_of(int pid)
{
	long long minor, major;

	if (sscanf(strrchr(slurp(text("/proc/%d/stat", pid)), ')'),
		   ") %*c %*d %*d %*d %*d %*d %*u %lld %*d %lld", &minor, &major) != 2)
		fatal("/proc/PID/stat");
	return minor + major;
}

/* A word of @match that ends in * is a prefix. */
static bool line_matches(const char *line, size_t len, const char *match)
{
	char padded[1024], word[128];

	snprintf(padded, sizeof(padded), " %.*s ", (int)len, line);
	while (*match) {
		int size = strcspn(match, " ");
		bool prefix = match[size - 1] == '*';

		snprintf(word, sizeof(word), " %.*s%s", size - prefix, match, prefix ? "" : " ");
		if (!strstr(padded, word))
			return false;
		match += size + !!match[size];
	}
	return true;
}

/* The next line from @cursor on that has each word of @match, or NULL. */
const char *next_match(const char **cursor, const char *match)
{
	while (**cursor) {
		const char *line = *cursor;
		size_t len = strcspn(line, "\n");

		*cursor += len + !!line[len];
		if (line_matches(line, len, match))
			return line;
	}
	return NULL;
}

long long field_of(const char *line, const char *field)
{
	char key[64];
	int len = snprintf(key, sizeof(key), " %s=", field);
	const char *at = memmem(line, strcspn(line, "\n"), key, len);

	if (!at)
		give_up("no field %s in: %.80s", field, line);
	return atoll(at + len);
}

/* Sums @field over the lines that have each word of @match; without a field, counts them. */
long long total(const char *file, const char *match, const char *field)
{
	const char *cursor = slurp(text(DEBUGFS "numacost/%s", file)), *line;
	long long sum = 0;

	while ((line = next_match(&cursor, match)))
		sum += field ? field_of(line, field) : 1;
	return sum;
}

static void add_bucket(struct histogram *histogram, const char *line, int sign)
{
	struct bucket *bucket = histogram->buckets;
	long long to_ns = field_of(line, "to_ns");

	while (bucket->to_ns && bucket->to_ns != to_ns)
		if (++bucket == histogram->buckets + MAX_BUCKETS)
			give_up("expected at most %d buckets, saw more", MAX_BUCKETS);
	bucket->from_ns = field_of(line, "from_ns");
	bucket->to_ns = to_ns;
	bucket->count += sign * field_of(line, "count");
}

/* Called with -1 before the work and 1 after it, which leaves the difference. */
void add_histogram(struct histogram *histogram, int sign)
{
	bool inside = false;

	for (const char *line = slurp(DEBUGFS "numacost/faults"); *line;
	     line = strchr(line, '\n') + 1) {
		if (*line != ' ')
			inside = line_matches(line, strcspn(line, "\n"), "fault");
		else if (inside)
			add_bucket(histogram, line, sign);
	}
}

/* The events in the buckets that touch the range. */
long long events_between(const struct histogram *histogram, long long from_ns, long long to_ns)
{
	long long sum = 0;

	for (int i = 0; i < MAX_BUCKETS; i++)
		if (histogram->buckets[i].to_ns > from_ns && histogram->buckets[i].from_ns <= to_ns)
			sum += histogram->buckets[i].count;
	return sum;
}
