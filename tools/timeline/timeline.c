// SPDX-License-Identifier: GPL-2.0
/* Adds points, and merges them. */
#include "timeline/timeline.h"

struct point_row timeline_merge(const struct point_row *points, size_t count)
{
	struct point_row sum = points[0];

	for (size_t i = 1; i < count; i++)
		row_add(TABLE_point, &sum, &points[i]);
	return sum;
}

void timeline_add(struct timeline *timeline, const struct point_row *point)
{
	if (timeline->samples++ % (1ULL << timeline->mergers)) {
		row_add(TABLE_point, &timeline->points[timeline->count - 1], point);
		return;
	}
	if (timeline->count == MAX_POINTS) {
		timeline->count /= 2;
		timeline->mergers++;
		for (size_t i = 0; i < timeline->count; i++)
			timeline->points[i] = timeline_merge(&timeline->points[2 * i], 2);
	}
	timeline->points[timeline->count++] = *point;
}

/*
 * Merges neighbours until each of the @batches has so many @hint_faults, and returns
 * their number. What is left at the end joins the last.
 */
size_t timeline_batch(const struct timeline *timeline, u64 hint_faults, struct point_row *batches)
{
	u64 left = timeline_merge(timeline->points, timeline->count).hint_faults;
	size_t count = 0;

	for_each(point, timeline->points, timeline->count) {
		bool full = !count || batches[count - 1].hint_faults >= hint_faults;

		if (full && point->hint_faults && left >= hint_faults)
			batches[count++] = *point;
		else if (count && left && (!full || left < hint_faults))
			row_add(TABLE_point, &batches[count - 1], point);
		left -= point->hint_faults;
	}
	return count;
}
