// SPDX-License-Identifier: GPL-2.0
/* The text report's processes, cgroups and slowest events. */
#include "render/grid.h"
#include "render/render.h"

#define LISTED_SLOW 5
#define MIN_CGROUP_COLUMNS 6

/* The module's route is that of the row's whole life, so the window's matrix must bear it out. */
static bool has_main_flow(const struct snapshot *window, const struct process_row *row)
{
	return row->pages_migrated && row->flow_src != row->flow_dst && !row->flow_unsure &&
	       pages_between(window, row->flow_src, row->flow_dst) > row->pages_migrated / 2;
}

static void put_payer(struct grid *grid, const struct report *report, const struct payer *payer,
		      size_t room)
{
	const struct process_row *row = &payer->row;
	const char *mark = payer->marked ? "*" : "";

	if (report->selection.by_cgroup) {
		char *path __free = output_safe(grid->out, payer->cgroup);

		grid_cell(grid, "CGROUP", "%s%s%s", mark,
			  payer->other ? row->comm : text_clip(path, room), payer->folded ? " +" : "");
		grid_cell(grid, ">PROCS", "%.0llu", payer->processes);
		grid_fields(grid, TABLE_process, row);
		grid_figure(grid, ">WAIT", UNIT_NS, row->wait_ns);
		return;
	}
	grid_cell(grid, ">PID", "%s", payer->other ? "-" : phrase("%s%lld", mark, row->pid).s);
	grid_name(grid, "COMMAND", row->comm, 15);
	grid_name(grid, "CGROUP", payer->cgroup, room);
	grid_fields(grid, TABLE_process, row);
	grid_cell(grid, "FLOW", "%s", has_main_flow(&report->window, row) ?
		  phrase("%lld->%lld", row->flow_src, row->flow_dst).s : "");
}

/* Returns whether any is marked. */
static bool put_payers(struct grid *grid, const struct report *report, struct payer *payers,
		       size_t room)
{
	bool marked = false;

	for (struct payer *payer = payers; payer; payer = payer_next(payer)) {
		if (!payer->other || ROWS(&report->window, process_total))
			put_payer(grid, report, payer, room);
		marked |= payer->marked;
	}
	return marked;
}

void render_payers(const struct output *out, const struct report *report)
{
	struct payer *payers __free = payers_list(&report->payers, &report->window,
						  &report->selection, out->max_payers);
	struct grid grid = { out, &report->summary };
	bool marked = put_payers(&grid, report, payers, MIN_CGROUP_COLUMNS);

	/* The cgroup gets what the other columns leave. */
	put_payers(&grid, report, payers,
		   MIN_CGROUP_COLUMNS + minus(out->width, grid_discard(&grid)));
	grid_print(&grid);
	if (marked)
		output_wrap(out, "* the command and its children");
	if (report->selection.by_cgroup && report->payers.ledger.folded)
		output_wrap(out, "+ with light cgroups below it: %llu are folded into their parents",
			    report->payers.ledger.folded);
	if (!report->selection.by_cgroup && report->payers.dropped)
		output_wrap(out, "The lightest processes were folded into other as the recording was read; --by cgroup has their costs.");
}

static void put_slow(struct grid *grid, const struct slow_row *row)
{
	grid_name(grid, "SLOWEST", row->detail, 17);
	grid_figure(grid, ">TOOK", UNIT_NS, row->latency_ns);
	grid_cell(grid, ">ENDED AT", "%.4f", row->end_ns / 1e9);
	grid_cell(grid, ">PID", "%lld", row->pid);
	grid_name(grid, "THREAD", row->comm, 12);
	grid_cell(grid, ">CPU", "%lld", row->cpu);
	grid_cell(grid, "NODES", "%s", row->dst >= 0 ? phrase("%lld->%lld", row->src, row->dst).s :
		  phrase("%lld", row->src >= 0 ? row->src : row->node).s);
	grid_cell(grid, ">SIZE", "%s", text_bytes(row->pages * grid->summary->page_size).s);
}

void render_slow(const struct output *out, const struct report *report)
{
	void **rows __free = must(calloc(ROWS(&report->window, slow) + 1, sizeof(*rows)));
	const struct table *table = &report->window.tables[TABLE_slow];
	struct grid grid = { out, &report->summary };

	if (!table->count)
		return;
	memcpy(rows, table->rows, table->count * sizeof(*rows));
	qsort_r(rows, table->count, sizeof(*rows), slower_first, NULL);
	for_each(row, rows, MIN(table->count, LISTED_SLOW))
		put_slow(&grid, *row);
	grid_print(&grid);
	output_wrap(out, "%llu events took %s or more; --json has %zu. Times are CLOCK_MONOTONIC.",
		    GET(&report->window, slow_total)->count,
		    text_ns(GET(&report->window, module)->slow_us * 1000).s, table->count);
}
