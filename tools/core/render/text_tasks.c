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

static void put_figures(const struct view *view, const struct process_row *row, enum style style)
{
	if (style == FAULTS) {
		grid_figure_if(view->grid, has(view->sum, FIGURE_COST) ? ">COST" : ">STALL",
			       UNIT_NS, COST_OF(view->sum, row), FIGURE_STALL);
		grid_figure_if(view->grid, ">FAULTS", UNIT_NS, row->fault_ns, FIGURE_FAULT_PAYERS);
		if (GET(view->window, throttle)->total_ns)
			grid_figure_if(view->grid, ">THROTTLED", UNIT_NS, row->throttle_ns,
				       FIGURE_THROTTLES);
	} else {
		grid_fields(view->grid, TABLE_process, row);
		if (view->report->selection.by_cgroup)
			grid_figure(view->grid, ">WAIT", UNIT_NS, row->wait_ns);
		else
			grid_cell(view->grid, "FLOW", "%s", has_main_flow(view->window, row) ?
				  phrase("%lld->%lld", row->flow_src, row->flow_dst).s : "");
	}
	if (style != BALANCING)
		grid_cell(view->grid, "MOSTLY", "%s", main_loss(view->sum, row));
}

/* In balancing or a migration. */
static bool took_part(const struct process_row *row)
{
	return MOVE_WEIGHT(row) || row->hint_faults || row->pages_migrated;
}

/* Returns whether any is marked. */
static bool put_payers(const struct view *view, struct payer *payers, enum style style, long spare)
{
	bool marked = false;

	for_each_payer(payer, payers) {
		const struct process_row *row = &payer->row;

		if (payer->other ? !ROWS(view->window, process_total) :
				   style == BALANCING && !took_part(row))
			continue;
		put_names(view->grid, payer, view->report->selection.by_cgroup, spare);
		put_figures(view, row, style);
		marked |= payer->marked;
	}
	return marked;
}

static void render_table(const struct view *view, enum style style)
{
	const struct selection *selection = &view->report->selection;
	struct payer *payers __free =
		payers_list(view->report, selection->by_cgroup, style == FAULTS ? &by_weight : NULL,
			    view->out->max_payers);
	bool marked = put_payers(view, payers, style, 0);

	/* The names get what the other columns leave. */
	put_payers(view, payers, style, (long)view->out->width - (long)grid_discard(view->grid));
	if (marked)
		say(view, "* the command and its children");
	if (selection->by_cgroup && view->report->payers.folded)
		say(view, "+ with light or removed cgroups below it: %llu are folded into their parents",
		    view->report->payers.folded);
	if (!selection->by_cgroup && view->report->payers.dropped)
		say(view, "The lightest processes were folded into other as the recording was read; --by cgroup has their costs.");
}

void render_payers(const struct view *view)
{
	render_table(view, BALANCING);
}

void render_top(const struct view *view)
{
	render_table(view, TOP);
}

/* Who lost most, to whatever it was. */
void render_losses(const struct view *view)
{
	if (view->out->brief || has(view->sum, FIGURE_FAULT_PAYERS))
		render_table(view, FAULTS);
}
