// SPDX-License-Identifier: GPL-2.0
/* The text report's processes and cgroups. */
#include "core/render/sections.h"

#define MIN_CGROUP_COLUMNS 6

/* Which columns a table has: balancing's; those and the main cause; or those of all faults. */
enum style { BALANCING, TOP, FAULTS };

/* The module's route is that of the row's whole life, so the window's matrix must bear it out. */
static bool has_main_flow(const struct snapshot *window, const struct process_row *row)
{
	return row->pages_migrated && row->flow_src != row->flow_dst && !row->flow_unsure &&
	       pages_between(window, row->flow_src, row->flow_dst) > row->pages_migrated / 2;
}

/* Scans and throttling are no causes of a fault, but may be what a payer mostly loses. */
static const char *main_loss(const struct summary *sum, const struct process_row *row)
{
	u64 most_ns = row->causes[cause_most(row->causes)];

	if (row->throttle_ns > MAX(most_ns, row->scan_ns))
		return "throttled";
	if (row->scan_ns > most_ns && has(sum, FIGURE_COST))
		return "scans";
	return describe_main_cause(sum, row->causes);
}

/* @spare is what the names may take beyond their least. */
static void put_names(struct grid *grid, const struct payer *payer, bool by_cgroup, long spare)
{
	size_t room = MIN_CGROUP_COLUMNS + MAX(spare, 0);
	const char *mark = payer->marked ? "*" : "";
	const struct process_row *row = &payer->row;

	if (by_cgroup) {
		char *path __free = output_safe(grid->out, payer->cgroup);

		grid_cell(grid, "CGROUP", "%s%s%s", mark,
			  payer->other ? row->comm : text_clip(path, room), payer->folded ? " +" : "");
		grid_cell(grid, ">PROCS", "%.0llu", payer->processes);
		return;
	}
	grid_cell(grid, ">PID", "%s", payer->other ? "-" : phrase("%s%lld", mark, row->pid).s);
	grid_name(grid, "COMMAND", row->comm, MAX(COMMAND_COLUMNS + MIN(spare, 0), 7));
	if (payer->cgroup)
		grid_name(grid, "CGROUP", payer->cgroup, room);
}

static void put_figures(struct grid *grid, const struct report *report,
			const struct process_row *row, enum style style)
{
	if (style == FAULTS) {
		grid_figure_if(grid, has(grid->summary, FIGURE_COST) ? ">COST" : ">STALL", UNIT_NS,
			       COST_OF(grid->summary, row), FIGURE_STALL);
		grid_figure_if(grid, ">FAULTS", UNIT_NS, row->fault_ns, FIGURE_FAULT_PAYERS);
		if (GET(&report->window, throttle)->count)
			grid_figure_if(grid, ">THROTTLED", UNIT_NS, row->throttle_ns,
				       FIGURE_THROTTLES);
	} else {
		grid_fields(grid, TABLE_process, row);
		if (report->selection.by_cgroup)
			grid_figure(grid, ">WAIT", UNIT_NS, row->wait_ns);
		else
			grid_cell(grid, "FLOW", "%s", has_main_flow(&report->window, row) ?
				  phrase("%lld->%lld", row->flow_src, row->flow_dst).s : "");
	}
	if (style != BALANCING)
		grid_cell(grid, "MOSTLY", "%s", main_loss(grid->summary, row));
}

/* In balancing or a migration. */
static bool took_part(const struct process_row *row)
{
	return MOVE_WEIGHT(row) || row->hint_faults || row->pages_migrated;
}

/* Returns whether any is marked. */
static bool put_payers(struct grid *grid, const struct report *report, struct payer *payers,
		       enum style style, long spare)
{
	bool marked = false;

	for (struct payer *payer = payers; payer; payer = payer_next(payer)) {
		const struct process_row *row = &payer->row;

		if (payer->other ? !ROWS(&report->window, process_total) :
				   style == BALANCING && !took_part(row))
			continue;
		put_names(grid, payer, report->selection.by_cgroup, spare);
		put_figures(grid, report, row, style);
		marked |= payer->marked;
	}
	return marked;
}

static void render_table(const struct output *out, const struct report *report, enum style style)
{
	const struct selection *selection = &report->selection;
	struct payer *payers __free =
		payers_list(report, selection->by_cgroup, style == FAULTS ? &by_weight : NULL,
			    out->max_payers);
	struct grid grid = { out, &report->summary };
	bool marked = put_payers(&grid, report, payers, style, 0);

	/* The names get what the other columns leave. */
	put_payers(&grid, report, payers, style, (long)out->width - (long)grid_discard(&grid));
	grid_print(&grid);
	if (marked)
		output_wrap(out, "* the command and its children");
	if (selection->by_cgroup && report->payers.folded)
		output_wrap(out, "+ with light or removed cgroups below it: %llu are folded into their parents",
			    report->payers.folded);
	if (!selection->by_cgroup && report->payers.dropped)
		output_wrap(out, "The lightest processes were folded into other as the recording was read; --by cgroup has their costs.");
}

void render_payers(const struct output *out, const struct report *report)
{
	render_table(out, report, BALANCING);
}

void render_top(const struct output *out, const struct report *report)
{
	render_table(out, report, TOP);
}

/* Who lost most, to whatever it was. */
void render_losses(const struct output *out, const struct report *report)
{
	if (out->brief || has(&report->summary, FIGURE_FAULT_PAYERS))
		render_table(out, report, FAULTS);
}
