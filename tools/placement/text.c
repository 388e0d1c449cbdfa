// SPDX-License-Identifier: GPL-2.0
/* The text report's placement: a row for each node that a process has a stake in. */
#include "core/render/grid.h"
#include "placement/placement.h"

#define NAME_COLUMNS 12
#define BRIEF_PROCESSES 2

struct sized {
	const struct watched_row *process;
	u64 bytes;
};

static void put_change(struct grid *grid, const char *heading, struct phrase start,
		       struct phrase end)
{
	grid_cell(grid, heading, "%s%s", same(start.s, end.s) ? "" : phrase("%s>", start.s).s, end.s);
}

static void put_node(struct grid *grid, const struct snapshot *window, const struct sized *sized,
		     s64 node)
{
	static const char *const kinds[][2] = {
		{ "anon", ">ANON" }, { "shmem", ">SHARED" }, { "file", ">FILE" },
		{ "hugetlb", ">HUGETLB" },
	};
	struct placement_row key = { sized->process->pid, .node = node };
	const struct residence_row *threads = GET(window, residence, key.pid, node);
	u64 bytes = sum_rows(row, window, placement, bytes + row->start_bytes,
			     row->pid == key.pid && row->node == node);

	if (bytes <= sized->bytes / 50 && !threads->threads && !threads->cpu_ns)
		return;
	grid_cell(grid, ">PID", "%lld", key.pid);
	grid_name(grid, "COMMAND", sized->process->comm, NAME_COLUMNS);
	grid_cell(grid, ">NODE", "%lld", node);
	put_change(grid, ">THREADS", text_count(threads->start_threads), text_count(threads->threads));
	grid_figure(grid, ">RAN", UNIT_NS, threads->cpu_ns);
	for_each_in(kind, kinds) {
		const struct placement_row *row;

		COPY(key.kind, (*kind)[0]);
		row = snapshot_get(window, TABLE_placement, &key);
		put_change(grid, (*kind)[1], text_mib(row->start_bytes), text_mib(row->bytes));
	}
}

/* Returns how many processes there are. */
static size_t render_largest(const struct view *view, size_t limit)
{
	const struct snapshot *window = view->window;
	struct sized *all __free = must(calloc(ROWS(window, watched) + 1, sizeof(*all)));
	size_t count = 0;

	for_each_row(process, window, watched)
		all[count++] = (struct sized) {
			process, sum_rows(row, window, placement, bytes, row->pid == process->pid)
		};
	SORT_BY(all, count, bytes);
	for_each(sized, all, MIN(count, limit ?: count))
		for_each_row(node, window, node)
			put_node(view->grid, window, sized, node->id);
	return count;
}

void render_placement(const struct view *view)
{
	const struct looks_row *looks = GET(view->window, looks);
	size_t count;

	if (!looks->count)
		return;
	count = render_largest(view, view->out->brief ? BRIEF_PROCESSES : view->out->max_payers);
	if (view->out->brief)
		return;
	if (count)
		say(view, "Memory is in MiB, and A>B is the change from the first reading of the maps to the last.%s",
		    count <= (view->out->max_payers ?: count) ? "" :
		    phrase(" Smaller processes, in JSON: %zu.", count - view->out->max_payers).s);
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
