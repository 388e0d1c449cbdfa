/* SPDX-License-Identifier: GPL-2.0 */
/* How long events took: as a histogram in the module's buckets, and as a time for each cause. */
#ifndef NC_MODEL_LATENCY_H
#define NC_MODEL_LATENCY_H

#include "../module/core/buckets.h"
#include "../module/core/terms.h"
#include "core/base/text.h"

/* A coarser view: the bucket below, a step for each power of two, the bucket above. */
#define OCTAVES (NC_MAX_SHIFT - NC_MIN_SHIFT + 2)

struct hist {
	u64 buckets[NC_BUCKETS];
};

/* A histogram with its sums, as reports want it. */
struct latency {
	u64 count, total_ns;
	struct hist hist;
	u64 batches;	/* if its events were not timed one by one, how many timings they are worth */
	u64 causes[NC_CAUSES];	/* of faults */
};

#define LATENCY(row) ((struct latency) { (row)->count, (row)->total_ns, (row)->hist })

/* The counts that are not 0 lie from low up to, and without, high. */
struct extent {
	int low, high;
	u64 peak;
};

/* Shown wherever a histogram is summed up. */
extern const struct percentile {
	const char *name, *heading;
	double percent;
} percentiles[2];

struct extent extent_of(const u64 *counts, int size);
u64 hist_count(const struct hist *hist);
u64 hist_percentile(const struct hist *hist, double percent);
u64 latency_percentile(const struct latency *latency, double percent);
void hist_add_octaves(const struct hist *hist, u64 *octaves);
u64 octave_start(unsigned int octave);

bool percentile_has_events(u64 events, double percent);
bool percentile_is_sure(const struct latency *latency, double percent);
struct phrase show_share(u64 part, u64 whole);
struct phrase show_percentile(const struct latency *latency, double percent);

/* No share or percentile is shown with fewer. Counts and sums are exact, and need none. */
#define ENOUGH_EVENTS 30

static inline bool enough(u64 events)
{
	return events >= ENOUGH_EVENTS;
}

/* Time by cause is an array of NC_CAUSES, in the order of the module's own list. */
extern const struct cause {
	const char *name;
	const char *field;	/* in debugfs, recordings and JSON */
} causes[NC_CAUSES];

#define for_each_cause(cause) for (enum nc_cause cause = 0; (cause) < NC_CAUSES; (cause)++)

const char *cause_label(enum nc_cause cause);
enum nc_cause cause_most(const u64 *ns);
struct phrase causes_describe(const u64 *ns, size_t columns);

#endif
