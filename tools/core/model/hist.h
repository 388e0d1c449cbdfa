/* SPDX-License-Identifier: GPL-2.0 */
/* Latency histograms, in the module's buckets. */
#ifndef NC_MODEL_HIST_H
#define NC_MODEL_HIST_H

#include "../module/core/buckets.h"
#include "core/base/util.h"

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
void hist_add(struct hist *sum, const struct hist *hist);
double hist_squares(const struct hist *hist);
u64 hist_percentile(const struct hist *hist, double percent);
u64 latency_percentile(const struct latency *latency, double percent);
void hist_add_octaves(const struct hist *hist, u64 *octaves);
u64 octave_start(unsigned int octave);

#endif
