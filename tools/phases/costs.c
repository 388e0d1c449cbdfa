// SPDX-License-Identifier: GPL-2.0
/* Divides the time of each reason's migrations by the size of their folios, by page and by phase. */
#include "phases/phases.h"

const struct shown_phase shown_phases[] = {
	{ "allocate", ">ALLOCATE", NC_ALLOCATE }, { "unmap", ">UNMAP+TLB", NC_UNMAP },
	{ "copy", ">COPY", NC_COPY }, { "remap", ">REMAP", NC_REMAP },
};

/* The phases, each with the probe that sees it start, in the order of a row's fields. */
static const struct {
	const char *name;
	struct probe_row probe;
} phases[NC_PHASES] = {
	{ "allocate", { "phases" } }, { "unmap", { "unmap" } }, { "flush", { "flush" } },
	{ "copy", { "copy" } }, { "remap", { "routes" } },
};

/* What one reason's calls did with base pages, or with large folios. */
struct part {
	u64 pages, folios, calls;
	u64 shared_ns;		/* its share of those calls' time, by its pages */
	u64 phase_ns[NC_PHASES], phased_ns;
};

/*
 * A size that never moved has only failures, which the other size bears. Returns false if the
 * phases of two sizes are not apart, as in an old recording. Each size then has those of both.
 */
static bool find_phases(struct part *parts, const struct snapshot *window, const char *reason)
{
	bool apart = parts[0].pages && parts[1].pages &&
		     sum_rows(row, window, phase, large_ns, same(row->reason, reason));

	for (int i = 0; i < NC_PHASES; i++) {
		struct phase_row key = {};
		const struct phase_row *row;

		COPY(key.reason, reason);
		COPY(key.name, phases[i].name);
		row = snapshot_get(window, TABLE_phase, &key);
		parts[0].phase_ns[i] = minus(row->total_ns, apart ? row->large_ns : 0);
		parts[1].phase_ns[i] = apart ? row->large_ns : row->total_ns;
		parts[0].phased_ns += parts[0].phase_ns[i];
		parts[1].phased_ns += parts[1].phase_ns[i];
	}
	return apart;
}

static void find_parts(struct part *parts, const struct snapshot *window,
		       const struct calls_row *calls)
{
	u64 pages = sum_rows(row, window, migration, pages, same(row->reason, calls->reason));

	for_each_row(row, window, latency)
		if (same(row->reason, calls->reason))
			parts[same(row->size, "large")] = (struct part) {
				row->count, row->count, .shared_ns = row->total_ns,
			};
	parts[1].pages = parts[1].folios ? minus(pages, parts[0].pages) : 0;
	parts[0].calls = calls->base_count + calls->mixed_count;
	parts[1].calls = calls->large_count + calls->mixed_count;
	/* The balancer moves one folio in a call. */
	for_each(part, parts, 2)
		part->calls = same(calls->reason, BALANCER) ? part->folios : part->calls ?: calls->count;
}

static struct page_cost_row cost_of(const struct snapshot *window, const struct calls_row *calls,
				    const struct part *parts, bool large, bool apart)
{
	const struct part *own = &parts[large], *other = &parts[!large];
	struct page_cost_row cost = { .pages = own->pages, .folios = own->folios };
	bool counted = calls->base_count || calls->large_count || same(calls->reason, BALANCER);
	double share = !other->pages ? 1 : apart ?
		       (double)own->phased_ns / (own->phased_ns + other->phased_ns) :
		       (double)own->shared_ns / MAX(own->shared_ns + other->shared_ns, 1);
	double *phase_ns[] = {
		&cost.allocate_ns, &cost.unmap_ns, &cost.flush_ns, &cost.copy_ns, &cost.remap_ns,
	};

	COPY(cost.reason, calls->reason);
	COPY(cost.size, large ? "large" : "base");
	cost.total_ns = (u64)(time_of_moves(window, calls->reason) * (long double)share);
	cost.page_ns = (cost.total_ns + cost.pages / 2) / cost.pages;
	cost.call_pages = calls->others_pages ? NAN : (double)cost.pages / own->calls;
	cost.estimated = other->pages && !apart &&
			 (calls->mixed_count || calls->others_pages ||
			  calls->futile_ns > cost.total_ns / 20 || !counted);
	for (int i = 0; i < NC_PHASES; i++) {
		const struct probe_row *probe = snapshot_get(window, TABLE_probe, &phases[i].probe);

		*phase_ns[i] = !own->phased_ns || calls->others_pages ||
			       same(probe->state, "unavailable") ? NAN :
			       (double)cost.total_ns / cost.pages * own->phase_ns[i] / own->phased_ns;
	}
	return cost;
}

/* The time includes that of attempts that failed. The caller frees the rows. */
struct page_cost_row *page_costs(const struct snapshot *window, size_t *count)
{
	struct page_cost_row *costs = NULL;

	*count = 0;
	for_each_row(calls, window, calls) {
		struct part parts[2] = {};
		bool apart;

		find_parts(parts, window, calls);
		apart = find_phases(parts, window, calls->reason);
		for (int large = 0; large < 2; large++)
			if (parts[large].pages)
				*push(costs, *count) = cost_of(window, calls, parts, large, apart);
	}
	return costs;
}

double shown_phase_ns(const struct page_cost_row *cost, const struct shown_phase *shown)
{
	const double ns[] = {
		[NC_ALLOCATE] = cost->allocate_ns, [NC_COPY] = cost->copy_ns, [NC_REMAP] = cost->remap_ns,
		[NC_UNMAP] = cost->unmap_ns + (isnan(cost->flush_ns) ? 0 : cost->flush_ns),
	};

	return ns[shown->phase];
}

/* All that balancing cost, for each page that it moved; NAN if it moved none. */
double balancer_price_ns(const struct summary *sum)
{
	if (!has(sum, FIGURE_HINT_TIME | FIGURE_SCANS) || !sum->balancer_pages)
		return NAN;
	return (double)sum->stall.cost_ns / sum->balancer_pages;
}
