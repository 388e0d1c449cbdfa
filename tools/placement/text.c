// SPDX-License-Identifier: GPL-2.0
/* The text report's placement: a row for each node that a process has a stake in. */
#include "placement/placement.h"

#define NAME_COLUMNS 12
#define BRIEF_PROCESSES 2

static void put_change(struct grid *grid, const char *heading, struct phrase start,
		       struct phrase end)
{
	grid_cell(grid, heading, "%s%s", same(start.s, end.s) ? "" : phrase("%s>", start.s).s, end.s);
}

static void put_node(struct grid *grid, const struct snapshot *window, const struct watched_row *process,
		     s64 node, u64 least_bytes)
{
	struct placement_row key = { process->pid, .node = node };
	const struct residence_row *threads = GET(window, residence, key.pid, node);
	u64 bytes = sum_rows(row, window, placement, bytes + row->start_bytes,
			     row->pid == key.pid && row->node == node);

	if (bytes <= least_bytes && !threads->threads && !threads->cpu_ns)
		return;
	grid_cell(grid, ">PID", "%lld", key.pid);
	grid_name(grid, "COMMAND", process->comm, NAME_COLUMNS);
	grid_cell(grid, ">NODE", "%lld", node);
	put_change(grid, ">THREADS", text_count(threads->start_threads), text_count(threads->threads));
	grid_figure(grid, ">RAN", UNIT_NS, threads->cpu_ns);
	for_each_in(kind, memory_kinds) {
		const struct placement_row *row;

		COPY(key.kind, kind->name);
		row = snapshot_get(window, TABLE_placement, &key);
		put_change(grid, kind->heading, text_mib(row->start_bytes), text_mib(row->bytes));
	}
}

void render_placement(const struct view *view)
{
	const struct snapshot *window = view->window;
	struct watched_row **largest __free = rank_rows(each, window, watched, size_of_process(window, each->pid));
	size_t count = ROWS(window, watched), limit = view->out->brief ? BRIEF_PROCESSES : view->out->max_payers;
	const struct looks_row *looks = GET(window, looks);

	if (!looks->count)
		return;
	for_each(process, largest, MIN(count, limit ?: count)) {
		u64 least_bytes = size_of_process(window, (*process)->pid) / 50;

		for_each_row(node, window, node)
			put_node(view->grid, window, *process, node->id, least_bytes);
	}
	if (view->out->brief)
		return;
	if (count)
		say(view, "Memory is in MiB, and A>B is the change from the first reading of the maps to the last.%s",
		    count <= (limit ?: count) ? "" : phrase(" Smaller processes, in JSON: %zu.", count - limit).s);
	else
		say(view, "\nPlacement: no process was looked at. One needs 4 MiB or --pid, and a command must run for a second.");
	if (looks->unread)
		say(view, "Maps that could not be read, or not in time: %llu.", looks->unread);
}

void render_left_out(const struct view *view)
{
	if (GET(view->window, looks)->left_out_ns)
		say(view, "Note: %s are left out, as faults may have waited while --placement read their process's maps.",
		    text_ns(GET(view->window, looks)->left_out_ns).s);
}
