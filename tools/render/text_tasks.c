// SPDX-License-Identifier: GPL-2.0
/* The text report's processes, cgroups and slowest events. */
#include "render/grid.h"
#include "render/render.h"

#define LISTED_SLOW 5
#define MIN_CGROUP_COLUMNS 6

static const char *name(const struct output *out, const char *text, size_t columns)
{
	return text_clip(output_safe(out, text), columns);
}

static const char *costs(const struct report *report, const struct process_row *row)
{
	const struct summary *sum = &report->summary;
	/* It may have run only where no fault can be local. */
	bool homeless = row->hint_faults && !row->hint_local && sum->hints_homeless;

	return fmt("%s\t%s\t%s\t%s\t%s", text_ns(row->stall_ns),
		   sum->has[FIGURE_SCANS] ? text_ns(row->scan_ns) : "-",
		   sum->has[FIGURE_HINTS] ? text_count(row->hint_faults) : "-",
		   homeless ? "n/a" : text_percent(row->hint_local, row->hint_faults),
		   text_mib(row->pages_migrated * sum->page_size));
}

static struct libscols_table *payers_grid(const struct output *out, const struct report *report,
					  const struct payers *payers, bool by_cgroup, size_t room)
{
	const struct payer *payer, *other = &payers->other;
	struct libscols_table *grid;

	grid = grid_new(by_cgroup ?
			"CGROUP\t>PROCS\t>STALL\t>SCAN\t>HINTS\t>LOCAL\t>MiB\t>WAIT" :
			">PID\tCOMMAND\tCGROUP\t>STALL\t>SCAN\t>HINTS\t>LOCAL\t>MiB\tFLOW");
	for (payer = payers->items; payer < payers->items + payers->count; payer++) {
		const struct process_row *row = &payer->row;
		const char *mark = payer->marked ? "*" : "";

		if (by_cgroup)
			grid_row(grid, "%s%s\t%llu\t%s\t%s", mark, name(out, payer->cgroup, room),
				 payer->processes, costs(report, row), text_ns(row->wait_ns));
		else
			grid_row(grid, "%s%lld\t%s\t%s\t%s\t%s", mark, row->pid,
				 name(out, row->comm, 15), name(out, payer->cgroup, room),
				 costs(report, row),
				 row->pages_migrated && row->flow_src != row->flow_dst ?
				 fmt("%lld->%lld", row->flow_src, row->flow_dst) : "");
	}
	if (ROWS(&report->window, process_total))
		grid_row(grid, "%s\t\t%s\t%s", by_cgroup ? "other" : "-\tother",
			 costs(report, &other->row), by_cgroup ? text_ns(other->row.wait_ns) : "");
	return grid;
}

void render_payers(const struct output *out, const struct report *report,
		   const struct selection *selection)
{
	struct libscols_table *grid;
	struct payers payers;
	bool marked = false;
	size_t room;

	payers_list(&payers, &report->window, selection);
	/* The cgroup gets what the other columns leave. */
	grid = payers_grid(out, report, &payers, selection->by_cgroup, MIN_CGROUP_COLUMNS);
	room = MIN_CGROUP_COLUMNS + minus(out->width, grid_width(grid));
	grid_free(grid);
	grid_print(payers_grid(out, report, &payers, selection->by_cgroup, room), out);
	for (size_t i = 0; i < payers.count; i++)
		marked |= payers.items[i].marked;
	if (marked)
		output_wrap(out, "* the command and its children");
	free(payers.items);
}

static const char *slow_nodes(const struct slow_row *row)
{
	if (row->dst >= 0)
		return fmt("%lld->%lld", row->src, row->dst);
	return fmt("%lld", row->src >= 0 ? row->src : row->node);
}

void render_slow(const struct output *out, const struct report *report)
{
	const struct table *table = &report->window.tables[TABLE_slow];
	struct libscols_table *grid;
	void **rows;

	if (!table->count)
		return;
	rows = memcpy(must(calloc(table->count, sizeof(*rows))), table->rows,
		      table->count * sizeof(*rows));
	qsort(rows, table->count, sizeof(*rows), slower_first);
	grid = grid_new("SLOWEST\t>TOOK\t>ENDED AT\t>PID\tCOMMAND\t>CPU\tNODES\t>SIZE");
	for (size_t i = 0; i < MIN(table->count, LISTED_SLOW); i++) {
		const struct slow_row *row = rows[i];

		grid_row(grid, "%s\t%s\t%.4f\t%lld\t%s\t%lld\t%s\t%s", name(out, row->detail, 17),
			 text_ns(row->latency_ns), row->end_ns / 1e9, row->pid,
			 name(out, row->comm, 12), row->cpu, slow_nodes(row),
			 text_bytes(row->pages * report->summary.page_size));
	}
	grid_print(grid, out);
	output_wrap(out, "%llu events took %s or more; --json has %zu. Times are CLOCK_MONOTONIC.",
		    GET(&report->window, slow_total)->count,
		    text_ns(GET(&report->window, module)->slow_us * 1000), table->count);
	free(rows);
}
