// SPDX-License-Identifier: GPL-2.0
/* The table of movers and owners, as text and JSON. */
#include "core/render/json.h"
#include "movers/movers.h"

/* A long report keeps at least so many of the module's rows of each sort. */
#define MAX_MOVERS 8192
/* One screen has room only for moves that took, or held others up, this long. */
#define BRIEF_NS (10 * NS_PER_MS)

DEFINE_TABLES(MOVERS_TABLES)

static void add(struct report *report, const struct snapshot *window, bool skipped)
{
	if (ROWS(&report->window, mover) > 2 * MAX_MOVERS)
		keep_rows(row, &report->window, mover, MAX_MOVERS, row->total_ns);
	/* A page counts as a microsecond, and a scope's rows come first. */
	if (ROWS(&report->window, owner) > 2 * MAX_MOVERS)
		keep_rows(row, &report->window, owner, MAX_MOVERS,
			  row->in_scope << 63 | (row->wait_ns + row->pages * 1000));
}

/* Fills @moves, and ranks them. No row shows more than the whole machine had, which was read earlier. */
static struct move_row **list_moves(struct snapshot *moves, const struct report *report)
{
	const struct process_total_row *machine = &report->limits.machine;

	if (has(&report->summary, FIGURE_OWNERS))
		find_moves(moves, &report->window);
	for_each_row(move, moves, move) {
		cap(&move->pages, machine->pages_migrated);
		cap(&move->total_ns, machine->migrate_ns);
		cap(&move->wait_ns, machine->wait_ns);
	}
	return rank_rows(move, moves, move, move->total_ns + move->wait_ns);
}

static u64 phased_ns(const struct move_row *move)
{
	return move->allocate_ns + move->unmap_ns + move->flush_ns + move->copy_ns + move->remap_ns;
}

static void put_name(struct grid *grid, const char *heading, s64 pid, const char *comm, bool with_pid)
{
	if (with_pid && pid)
		grid_name(grid, heading, phrase("%s %lld", comm, pid).s, WIDTH);
	else
		grid_name(grid, heading, pid ? comm : "-", COMMAND_COLUMNS);
}

static void put_share(struct grid *grid, const char *heading, u64 ns, const struct move_row *move)
{
	grid_cell(grid, heading, "%s", ns ? text_percent(ns, phased_ns(move)).s : "-");
}

static void put_move(struct grid *grid, const struct move_row *move, bool with_pids)
{
	put_name(grid, "MOVED BY", move->pid, move->comm, with_pids);
	put_name(grid, "WHOSE", move->owner_pid, move->owner_comm, with_pids);
	grid_figure(grid, ">MiB", UNIT_PAGES, move->pages);
	grid_cell(grid, ">A PAGE", "%s",
		  move->pages && move->total_ns ? text_ns(move->total_ns / move->pages).s : "-");
	if (has(grid->summary, FIGURE_PHASES)) {
		put_share(grid, ">UNMAP", move->unmap_ns + move->flush_ns, move);
		put_share(grid, ">COPY", move->copy_ns, move);
		put_share(grid, ">REMAP", move->remap_ns, move);
	}
	grid_figure_if(grid, ">OTHERS WAITED", UNIT_NS, move->wait_ns, FIGURE_WAITS | FIGURE_COST);
}

/* What the balancer moved for a process is in the list of who paid, unless threads waited for it. */
static void put_moves(const struct view *view, struct move_row **list, size_t count, bool with_pids)
{
	size_t shown = 0;

	for_each(move, list, count) {
		u64 news_ns = (*move)->wait_ns + (same((*move)->reason, BALANCER) ? 0 : (*move)->total_ns);

		if (news_ns >= (view->out->brief ? BRIEF_NS : 1) &&
		    shown++ < (view->out->max_payers ?: count))
			put_move(view->grid, *move, with_pids);
	}
}

static void render_movers(const struct view *view)
{
	struct snapshot moves __cleanup(snapshot_free) = {};
	struct move_row **list __free = list_moves(&moves, view->report);

	put_moves(view, list, ROWS(&moves, move), true);
	put_moves(view, list, ROWS(&moves, move), grid_discard(view->grid) <= view->out->width);
}

#define ADD_PHASE(role, type, name, ...) json_add_if(object, #name, (*move)->name, (*move)->name);

static void add_json(struct json_object *document, const struct report *report)
{
	struct snapshot moves __cleanup(snapshot_free) = {};
	struct move_row **list __free = list_moves(&moves, report);
	struct json_object *array = json_add_array_if(document, "movers", has(&report->summary, FIGURE_OWNERS));

	for_each(move, list, ROWS(&moves, move)) {
		struct json_object *object = json_row(TABLE_move, *move, ALL_MEASURED);

		PHASE_TIMES(ADD_PHASE)
		json_add(array, NULL, json_seal(object));
	}
}

const struct subject movers_subject = {
	.sections = {
		{ CHAPTER_REASONS, render_movers, render_movers, RANK_FIRST_TABLE + 1, add_json },
	},
	.add = add,
	.reconcile = keep_moves_of_scope,
};
