// SPDX-License-Identifier: GPL-2.0
/* The text report's migrations and nodes. */
#include "render/grid.h"
#include "render/render.h"

/* More columns than this would not fit. */
#define MAX_GRID_NODES 8
#define LISTED_FLOWS 5
#define LISTED_FLOWS_ALONE 12
#define LISTED_NODES 12

static const char *mib(const struct report *report, u64 pages)
{
	return text_mib(pages * report->summary.page_size);
}

static void render_grid(const struct output *out, const struct report *report)
{
	const struct snapshot *window = &report->window;
	const char *line = "MiB MOVED";
	struct libscols_table *grid;

	for_each_row(dst, window, node)
		if (dst->memory_bytes)
			line = fmt("%s\t>%7s", line, fmt("to %lld", dst->id));
	grid = grid_new(line);
	for_each_row(src, window, node) {
		if (!src->memory_bytes)
			continue;
		line = fmt("from %lld", src->id);
		for_each_row(dst, window, node) {
			u64 pages = sum_moves(window, NULL, src->id, dst->id).pages;

			if (dst->memory_bytes)
				line = fmt("%s\t%s", line,
					   src == dst && !pages ? "-" : mib(report, pages));
		}
		grid_row(grid, "%s", line);
	}
	grid_print(grid, out);
}

struct flow {
	const struct pair_row *pair;
	u64 pages;
};

static int busier_first(const void *a, const void *b)
{
	return COMPARE(((const struct flow *)b)->pages, ((const struct flow *)a)->pages);
}

static void render_flows(const struct output *out, const struct report *report, size_t limit)
{
	struct libscols_table *grid =
		grid_new("BUSIEST FLOWS\t>MiB\t>FOLIOS\t>P50\t>P99\t>TOTAL\t>MiB BACK");
	const struct snapshot *window = &report->window;
	struct flow *flows = must(calloc(ROWS(window, migration) + 1, sizeof(*flows)));
	size_t count = 0;
	u64 rest = 0;

	/* The rows are sorted by pair. */
	for_each_row(row, window, migration) {
		const struct pair_row *pair =
			snapshot_find(window, TABLE_pair,
				      &(struct pair_row) { row->src, row->dst });

		if (!pair)
			continue;
		if (!count || flows[count - 1].pair != pair)
			flows[count++].pair = pair;
		flows[count - 1].pages += row->pages;
	}
	qsort(flows, count, sizeof(*flows), busier_first);
	for (size_t i = 0; i < count; i++) {
		const struct pair_row *pair = flows[i].pair;

		if (i >= limit)
			rest += flows[i].pages;
		else
			grid_row(grid, "%lld->%lld\t%s\t%s\t%s\t%s\t%s\t%s", pair->src, pair->dst,
				 mib(report, flows[i].pages), text_count(pair->count),
				 text_ns(hist_percentile(&pair->hist, 50)),
				 text_ns(hist_percentile(&pair->hist, 99)), text_ns(pair->total_ns),
				 mib(report, pair->pingpong_pages));
	}
	if (count > limit)
		grid_row(grid, "%zu more\t%s", count - limit, mib(report, rest));
	grid_print(grid, out);
	free(flows);
}

void render_matrix(const struct output *out, const struct report *report)
{
	const char *missing = figure_missing(&report->window, FIGURE_ROUTES);
	const struct summary *sum = &report->summary;

	if (missing) {
		fputc('\n', out->file);
		output_wrap(out, "MiB MOVED %s", missing);
		return;
	}
	if (sum->memory_nodes < 2)
		return;
	if (sum->memory_nodes <= MAX_GRID_NODES)
		render_grid(out, report);
	render_flows(out, report,
		     sum->memory_nodes <= MAX_GRID_NODES ? LISTED_FLOWS : LISTED_FLOWS_ALONE);
	if (sum->crossed_pages)
		output_wrap(out, "Ping-pong: %s MiB went back within %s%s",
			    mib(report, sum->pingpong_pages),
			    text_ns(GET(&report->window, module)->pingpong_ms * NS_PER_MS),
			    GET(&report->window, pingpong)->sampled_moves ?
			    " (estimated from a sample)" : "");
}

static void render_phases(const struct output *out, const struct snapshot *window)
{
	static const struct {
		const char *name;
		struct probe_row probe;
	} phases[] = {
		{ "allocate", { "phases" } }, { "unmap", { "unmap" } }, { "flush", { "flush" } },
		{ "copy", { "copy" } }, { "remap", { "routes" } },
	};
	struct libscols_table *grid =
		grid_new("PHASES\t>ALLOCATE\t>UNMAP\t>TLB FLUSH\t>COPY\t>REMAP");

	for_each_row(calls, window, calls) {
		const char *line = calls->reason;
		struct phase_row key = {};
		u64 total_ns = 0;

		COPY(key.reason, calls->reason);
		for (size_t i = 0; i < ARRAY_SIZE(phases); i++) {
			const struct probe_row *probe = snapshot_get(window, TABLE_probe,
								     &phases[i].probe);
			const struct phase_row *phase;

			COPY(key.name, phases[i].name);
			phase = snapshot_get(window, TABLE_phase, &key);
			total_ns += phase->total_ns;
			line = fmt("%s\t%s", line, same(probe->state, "unavailable") ?
					       "unavailable" : text_ns(phase->total_ns));
		}
		if (total_ns)
			grid_row(grid, "%s", line);
	}
	grid_print(grid, out);
}

static void render_stayed(const struct output *out, const struct report *report)
{
	static const char *const stages[][2] = {
		{ "refused", "refused before migration" }, { "failed", "failed in migration" },
	}, *const causes[][2] = {
		{ "node_full", "the destination was full" }, { "shared", "shared by processes" },
		{ "dirty", "dirty file pages" }, { "busy", "busy, pinned or no huge page free" },
	};
	struct libscols_table *grid = grid_new("WHY PAGES STAYED\tCAUSE\t>PAGES");

	for (size_t stage = 0; stage < ARRAY_SIZE(stages); stage++) {
		for (size_t cause = 0; cause < ARRAY_SIZE(causes); cause++) {
			u64 pages = sum_stayed(&report->window, stages[stage][0], causes[cause][0]);

			if (pages)
				grid_row(grid, "%s\t%s\t%s", stages[stage][1], causes[cause][1],
					 text_count(pages));
		}
	}
	grid_print(grid, out);
}

void render_migrations(const struct output *out, const struct report *report)
{
	struct libscols_table *grid = grid_new("BY REASON\t>MiB\t>PAGES\t>FAILED\t>CALLS\t>TIME");
	const struct snapshot *window = &report->window;

	for_each_row(row, window, calls) {
		struct reason_sum sum = sum_moves(window, row->reason, -1, -1);
		u64 pages = sum.pages + row->unplaced_pages;

		grid_row(grid, "%s\t%s\t%s\t%s\t%s\t%s", row->reason, mib(report, pages),
			 text_count(pages), text_count(row->failed_pages), text_count(row->count),
			 text_ns(sum.total_ns + row->futile_ns));
	}
	grid_print(grid, out);
	if (ROWS(window, latency))
		output_wrap(out, "Where a call moves a batch, a folio's latency is its share of the call's time.");
	render_phases(out, window);
	render_stayed(out, report);
}

void render_locality(const struct output *out, const struct report *report)
{
	struct libscols_table *grid =
		grid_new("HINT FAULTS BY CPU\t>COUNT\t>LOCAL\tMOST REMOTE ONES");
	const struct snapshot *window = &report->window;
	size_t listed = 0;

	for_each_row(node, window, node) {
		const struct hint_row *remote = NULL;
		u64 count = 0, local = 0;

		for_each_row(row, window, hint) {
			if (row->cpu_node != node->id)
				continue;
			count += row->count;
			if (row->memory_node == node->id)
				local = row->count;
			else if (!remote || row->count > remote->count)
				remote = row;
		}
		if (count && listed++ < LISTED_NODES)
			grid_row(grid, "node %lld\t%s\t%s\t%s", node->id, text_count(count),
				 node->memory_bytes ? text_percent(local, count) :
						      "no local memory",
				 remote ? fmt("on node %lld", remote->memory_node) : "");
	}
	if (listed > LISTED_NODES)
		grid_row(grid, "%zu more", listed - LISTED_NODES);
	grid_print(grid, out);
}

static u64 task_moves(const struct snapshot *window, const char *kind)
{
	u64 count = 0;

	for_each_row(row, window, task_move)
		if (same(row->kind, kind))
			count += row->count;
	return count;
}

void render_scheduling(const struct output *out, const struct report *report)
{
	const struct snapshot *window = &report->window;
	const struct scanner_row *scanner = GET(window, scanner);
	const bool *has = report->summary.has;
	const char *skips = "";

	if (!scanner->count && !scanner->ptes && !ROWS(window, task_move))
		return;
	fputc('\n', out->file);
	output_wrap(out, "Scanner: calls %s, PTEs marked %s",
		    has[FIGURE_SCANS] ? fmt("%llu (p99 %s)", scanner->count,
					    text_ns(hist_percentile(&scanner->hist, 99))) :
					"unavailable",
		    has[FIGURE_PTES] ? text_count(scanner->ptes) : "unavailable");
	for_each_row(row, window, skip)
		skips = fmt("%s%s %s %llu", skips, *skips ? "," : "", row->reason, row->count);
	if (*skips)
		output_wrap(out, "Scans skipped:%s", skips);
	if (has[FIGURE_TASKS])
		output_wrap(out, "Tasks: %llu moves and %llu swaps tried; %llu attempts failed",
			    task_moves(window, "move"), task_moves(window, "swap"),
			    task_moves(window, "stick"));
}
