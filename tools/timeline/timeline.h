/* SPDX-License-Identifier: GPL-2.0 */
/* How a window developed: a point for each stretch of it. */
#ifndef NC_MODEL_TIMELINE_H
#define NC_MODEL_TIMELINE_H

#include "timeline/tables.h"

#define MAX_POINTS 240

/* When it is full, neighbours merge: any number of samples fits. All zeroes is an empty one. */
struct timeline {
	struct point_row points[MAX_POINTS];
	size_t count;
	u64 samples;
	unsigned int mergers;	/* a point holds two to this power of samples */
};

void timeline_add(struct timeline *timeline, const struct point_row *point);
struct point_row timeline_merge(const struct point_row *points, size_t count);
size_t timeline_batch(const struct timeline *timeline, u64 hint_faults, struct point_row *batches);

static inline u64 point_end_ns(const struct point_row *point)
{
	return point->start_ns + point->window_ns;
}

#endif
