// SPDX-License-Identifier: GPL-2.0
/* Keeps the points, and finds trends. Scans come in bursts, so one burst or lull makes no trend. */
#include "timeline/timeline.h"

#define BATCHES 10
#define SHUFFLES 4000
/* In percentage points. */
#define MIN_LOCALITY_CHANGE 10
/* One time in twenty, chance goes further than this many standard errors. */
#define Z_95 1.96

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

/*
 * Whether the marked places of a series lie earlier than shuffling puts them. That
 * takes each place as one event, so it holds however bursty the events in it are.
 * A report tests two trends, and each gets half of the one in twenty.
 */
static bool marks_come_early(const bool *marks, size_t count)
{
	unsigned short seed[3] = { 1, 2, 3 };
	size_t marked = 0, seen = 0, as_early = 0;

	for (size_t i = 0; i < count; i++) {
		marked += marks[i];
		seen += marks[i] * i;
	}
	for (int round = 0; round < SHUFFLES && as_early < SHUFFLES / 40; round++) {
		size_t sum = 0;

		for (size_t i = 0, left = marked; left && i < count; i++) {
			if ((size_t)nrand48(seed) % (count - i) < left) {
				sum += i;
				left--;
			}
		}
		as_early += sum <= seen;
	}
	return as_early < SHUFFLES / 40;
}

static int ascending(const void *a, const void *b)
{
	return COMPARE(*(const double *)a, *(const double *)b);
}

/* Sorts the @values. Of two in the middle it takes the lower. */
static double median(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), ascending);
	return count ? values[(count - 1) / 2] : 0;
}

/* In percent. */
static double locality(const struct point_row *point)
{
	return 100.0 * point->hint_local / point->hint_faults;
}

/* Its standard error. Two made-up faults on each side give 0% and 100% one too (Agresti-Coull). */
static double locality_error(const struct point_row *point)
{
	double faults = point->hint_faults + 4.0;
	double share = (MIN(point->hint_local, point->hint_faults) + 2.0) / faults;

	return 100 * sqrt(share * (1 - share) / faults);
}

/*
 * A slow swing fills many points, and so passes for more than chance. A change must
 * also dwarf the usual step between batches, and pass its halfway mark only once.
 */
static bool is_one_way(const struct point_row *batches, size_t count, double from, double to)
{
	double steps[MAX_POINTS], halfway = (from + to) / 2;
	size_t crossings = 0;

	for (size_t i = 1; i < count; i++) {
		double before = locality(&batches[i - 1]), after = locality(&batches[i]);

		steps[i - 1] = fabs(after - before);
		crossings += (before < halfway) != (after < halfway);
	}
	return crossings == 1 && (count == 2 || fabs(to - from) >= 4 * median(steps, count - 1));
}

/* The first tenth of the hint faults against the last. */
static bool find_locality_change(struct trend *trend, const struct timeline *timeline, u64 faults)
{
	struct point_row *batches __free = must(calloc(timeline->count, sizeof(*batches)));
	size_t count = timeline_batch(timeline, MAX(faults / BATCHES, ENOUGH_EVENTS), batches);
	bool marks[MAX_POINTS];
	size_t places = 0;
	double from, to;

	if (count < 2)
		return false;
	trend->first = batches[0];
	trend->last = batches[count - 1];
	from = locality(&trend->first);
	to = locality(&trend->last);
	if (fabs(to - from) <= Z_95 * hypot(locality_error(&trend->first), locality_error(&trend->last)) ||
	    fabs(to - from) < MIN_LOCALITY_CHANGE || !is_one_way(batches, count, from, to))
		return false;
	for_each(point, timeline->points, timeline->count)
		if (point->hint_faults)
			marks[places++] = (locality(point) < (from + to) / 2) == (from < to);
	return marks_come_early(marks, places);
}

static double move_rate(const struct point_row *point)
{
	return point->window_ns ? (double)point->pages_migrated / point->window_ns : 0;
}

/*
 * Returns how many points it took until moves stayed quiet: under a tenth of their
 * peak rate, and under half of what was usual until then, as a peak may be one burst.
 */
static size_t find_quiet(const struct timeline *timeline, double *quiet_rate)
{
	double rates[MAX_POINTS], peak = 0, later;
	size_t busy = 0, until = 0;

	do {
		if (move_rate(&timeline->points[until]) > 0)
			rates[busy++] = move_rate(&timeline->points[until]);
		peak = fmax(peak, move_rate(&timeline->points[until++]));
		*quiet_rate = fmin(peak / 10, median(rates, busy) / 2);
		later = 0;
		for (size_t i = until; i < timeline->count; i++)
			later = fmax(later, move_rate(&timeline->points[i]));
	} while (later > *quiet_rate);
	return until;
}

/* The quiet must have lasted a fifth of the window, and twice as long as any lull before it. */
static bool find_settling(struct trend *trend, const struct timeline *timeline, u64 window_ns)
{
	u64 lull_ns = 0, busy_until_ns = 0;
	bool marks[MAX_POINTS] = {};
	double quiet_rate;
	size_t until = find_quiet(timeline, &quiet_rate);

	for_each(point, timeline->points, until) {
		if (move_rate(point) <= quiet_rate)
			continue;
		marks[point - timeline->points] = true;
		if (busy_until_ns)
			lull_ns = MAX(lull_ns, point->start_ns - busy_until_ns);
		busy_until_ns = point_end_ns(point);
	}
	if (window_ns - busy_until_ns < MAX(window_ns / 5, 2 * lull_ns) ||
	    !marks_come_early(marks, timeline->count))
		return false;
	trend->until_ns = busy_until_ns;
	return true;
}

static enum moves judge_moves(struct trend *trend, const struct timeline *timeline, u64 window_ns)
{
	u64 late_ns = window_ns - window_ns / 5, late_pages = 0;

	if (find_settling(trend, timeline, window_ns))
		return MOVES_SETTLED;
	for_each(point, timeline->points, timeline->count) {
		if (point->pages_migrated)
			trend->until_ns = point_end_ns(point);
		if (point_end_ns(point) > late_ns)
			late_pages += point->pages_migrated;
	}
	return enough(late_pages) ? MOVES_GO_ON : late_pages ? MOVES_UNCLEAR : MOVES_PAUSED;
}

void trend_find(struct trend *trend, const struct timeline *timeline)
{
	struct point_row sum;

	*trend = (struct trend) {};
	if (timeline->count < 2)
		return;
	sum = timeline_merge(timeline->points, timeline->count);
	trend->locality_changed = find_locality_change(trend, timeline, sum.hint_faults);
	if (enough(sum.pages_migrated))
		trend->moves = judge_moves(trend, timeline, point_end_ns(&sum));
}
