// SPDX-License-Identifier: GPL-2.0
/* Divides each sufferer's samples into stretches, and keeps those that stand out most. */
#include "moments/moments.h"

/* With fewer samples in a report, or outside a stretch, nothing is usual. */
#define MIN_SAMPLES 10
#define MIN_USUAL_SAMPLES 4
/* A rate is taken to vary by at least this, so that a trifle in an idle process is no moment. */
#define MIN_DEVIATION 0.01
#define MIN_SCORE 3

static void add_rate(struct rates *rates, double rate)
{
	rates->samples++;
	rates->sum += rate;
	rates->squares += rate * rate;
}

/* Its score is how many standard errors its mean rate lies above that of all other @samples. */
static double judge(struct stretch *stretch, u64 samples)
{
	const struct rates *own = &stretch->rates, *all;
	double others = (double)samples - own->samples, mean, variance;

	if (!stretch->who || others < MIN_USUAL_SAMPLES)
		return stretch->score = stretch->who ? MIN_SCORE - 1 : 0;
	all = &stretch->who->rates;
	mean = own->sum / own->samples;
	stretch->usual = fmax(all->sum - own->sum, 0) / others;
	variance = fmax((all->squares - own->squares) / others - pow(stretch->usual, 2), 0);
	stretch->score = (mean - stretch->usual) / (sqrt(variance) + MIN_DEVIATION);
	if (mean < 2 * stretch->usual || stretch->score < MIN_SCORE)
		return stretch->score = fmin(stretch->score, MIN_SCORE - 1);
	return stretch->score *= sqrt(own->samples);
}

static void close_stretch(struct sufferer *who, u64 samples)
{
	struct stretch *least = &who->open;

	if (least->rates.sum < least->rates.samples * MIN_SCORE * MIN_DEVIATION || !least->who)
		return;
	judge(least, samples);
	for_each_in(kept, who->worst)
		if (judge(kept, samples) < least->score)
			least = kept;
	if (least != &who->open)
		*least = who->open;
}

static u64 hash_text(u64 hash, const char *text)
{
	while (*text)
		hash = 31 * hash + *text++;
	return hash;
}

/* In a full set, the one whose rates have been least gives way, unless it is in this sample. */
static struct sufferer *find_sufferer(struct moments *moments, const char *cgroup, const char *comm)
{
	u64 hash = hash_text(hash_text(0, cgroup), comm);
	struct sufferer **set, **least = NULL;

	set = moments->sufferers + (hash * 0x9e3779b97f4a7c15 >> 32) % SUFFERER_SETS * SUFFERER_WAYS;
	for_each(way, set, SUFFERER_WAYS) {
		if (*way && (*way)->key == cgroup && same((*way)->comm, comm))
			return *way;
		if (!*way || (!(*way)->present.who && (!least || (*way)->rates.squares < (*least)->rates.squares)))
			least = way;
		if (!*way)
			break;
	}
	if (!least)
		return NULL;
	free(*least);
	*least = must(calloc(1, sizeof(**least) + strlen(cgroup) + 1));
	(*least)->key = cgroup;
	memcpy((*least)->cgroup, cgroup, strlen(cgroup));
	COPY((*least)->comm, comm);
	return *least;
}

static void merge(struct stretch *sum, const struct stretch *part)
{
	row_add(TABLE_process_total, &sum->cost, &part->cost);
	sum->lost_ns += part->lost_ns;
	if (part->most_ns > sum->most_ns) {
		sum->most_ns = part->most_ns;
		sum->pid = part->pid;
	}
}

/* Adds to its sufferer's present sample, and puts that on the @list. */
static void charge(struct report *report, struct sufferer **list, const struct process_row *row)
{
	struct sufferer *who = find_sufferer(report_moments(report),
					     cgroup_path(report_cgroups(report), row->cgroup_id), row->comm);
	struct stretch part = { .pid = row->pid };

	if (!who)
		return;
	if (!who->present.who) {
		who->present = (struct stretch) { who };
		who->next = *list;
		*list = who;
	}
	add_cost(&part.cost, row);
	/* Throttling inside a fault counts once. */
	part.lost_ns = minus(row->fault_ns + row->scan_ns + row->throttle_ns, row->high_ns);
	part.most_ns = part.lost_ns;
	merge(&who->present, &part);
}

/* A stretch ends where the rate halves or doubles. One far above all @earlier samples may be rougher. */
static bool goes_on(const struct sufferer *who, double rate, u64 earlier)
{
	const struct rates *open = &who->open.rates;
	double mean = open->sum / open->samples, before = (double)earlier - open->samples;
	double high = MIN_SCORE * ((who->rates.sum - open->sum) / before + MIN_DEVIATION);
	double factor = before >= MIN_USUAL_SAMPLES && fmin(mean, rate) > high ? 8 : 2;

	return rate <= factor * mean && mean <= factor * rate;
}

static void end_sample(struct sufferer *who, const struct span *sample, u64 earlier)
{
	double rate = (double)who->present.lost_ns / MAX(sample->ns, 1);
	struct stretch *open = &who->open;
	u64 middle_ns = (sample->start.unix_ns ? local_ns(sample) : sample->offset_ns) + sample->ns / 2;

	if (!open->who || open->span.offset_ns + open->span.ns != sample->offset_ns ||
	    !goes_on(who, rate, earlier)) {
		close_stretch(who, earlier);
		*open = (struct stretch) { who, *sample, middle_ns };
	}
	merge(open, &who->present);
	add_rate(&open->rates, rate);
	add_rate(&who->rates, rate);
	open->span.ns = sample->offset_ns + sample->ns - open->span.offset_ns;
	open->last_ns = middle_ns;
	who->present.who = NULL;
}

void moments_add(struct report *report, const struct snapshot *window, bool skipped)
{
	struct span sample = span_of(window, report->span.offset_ns + report->span.ns);
	struct sufferer *list = NULL;

	if (skipped)
		return;
	for_each_row(row, window, process)
		charge(report, &list, row);
	for_each_row(row, window, evicted) {
		struct process_row rest = { .cgroup_id = row->cgroup_id };

		add_cost(&rest, row);
		charge(report, &list, &rest);
	}
	for (; list; list = list->next)
		end_sample(list, &sample, report->samples);
}

static bool touch(const struct span *a, const struct span *b)
{
	return a->offset_ns <= b->offset_ns + b->ns && b->offset_ns <= a->offset_ns + a->ns;
}

/* Whether a chosen moment is in the same cgroup: at the same time, or with @ever at any. */
static bool is_covered(const struct moments *moments, const struct stretch *stretch, bool ever)
{
	for_each(chosen, moments->items, moments->count)
		if (same(chosen->who->cgroup, stretch->who->cgroup) &&
		    (ever || touch(&chosen->span, &stretch->span)))
			return true;
	return false;
}

static int higher_score_first(const void *a, const void *b)
{
	return COMPARE(((const struct stretch *)b)->score, ((const struct stretch *)a)->score);
}

/* Each cgroup's worst comes before any cgroup's second. */
void moments_choose(struct report *report)
{
	struct moments *moments = report_moments(report);
	struct stretch *all __free = NULL;
	size_t count = 0;

	for_each_in(who, moments->sufferers) {
		if (!*who || report->samples < MIN_SAMPLES)
			continue;
		close_stretch(*who, report->samples);
		for_each_in(stretch, (*who)->worst)
			if (judge(stretch, report->samples) >= MIN_SCORE)
				*push(all, count) = *stretch;
	}
	if (all)
		qsort(all, count, sizeof(*all), higher_score_first);
	for (int ever = 1; ever >= 0; ever--)
		for_each(stretch, all, count)
			if (moments->count < MAX_MOMENTS && !is_covered(moments, stretch, ever))
				moments->items[moments->count++] = *stretch;
}

void moments_free(struct report *report)
{
	for_each_in(who, report_moments(report)->sufferers)
		free(*who);
}
