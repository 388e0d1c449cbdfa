/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's counters and the module's, which the tests compare. */
#ifndef NC_LIB_COUNTERS_H
#define NC_LIB_COUNTERS_H

#define MAX_BUCKETS 256

/* The latencies of all faults. */
struct histogram {
	struct bucket {
		long long from_ns, to_ns, count;
	} buckets[MAX_BUCKETS];
};

long long vmstat(const char *name);
long long faults_of(int pid);
const char *next_match(const char **cursor, const char *match);
long long field_of(const char *line, const char *field);
long long total(const char *file, const char *match, const char *field);
void add_histogram(struct histogram *histogram, int sign);
long long events_between(const struct histogram *histogram, long long from_ns, long long to_ns);

#endif
