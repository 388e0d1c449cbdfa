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

static int larger_first(const void *a, const void *b)
{
	const struct sized *x = a, *y = b;

	return COMPARE(y->bytes, x->bytes) ?: COMPARE(x->process->pid, y->process->pid);
}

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
static size_t render_largest(const struct output *out, const struct report *report, size_t limit)
{
	const struct snapshot *window = &report->window;
	struct sized *all __free = must(calloc(ROWS(window, watched) + 1, sizeof(*all)));
	u64 only = report->selection.pid;
	struct grid grid = { out };
	size_t count = 0;

	for_each_row(process, window, watched)
		if (!only || only == (u64)process->pid)
			all[count++] = (struct sized) {
				process, sum_rows(row, window, placement, bytes, row->pid == process->pid)
			};
	qsort(all, count, sizeof(*all), larger_first);
	for_each(sized, all, MIN(count, limit ?: count))
		for_each_row(node, window, node)
			put_node(&grid, window, sized, node->id);
	grid_print(&grid);
	return count;
}

void render_placement(const struct output *out, const struct report *report)
{
	const struct looks_row *looks = GET(&report->window, looks);
	size_t count;

	if (!looks->count)
		return;
	count = render_largest(out, report, out->brief ? BRIEF_PROCESSES : out->max_payers);
	if (out->brief)
		return;
	if (count)
		output_wrap(out, "Memory is in MiB, and A>B is the change from the first reading of the maps to the last.%s",
			    count <= (out->max_payers ?: count) ? "" :
			    phrase(" Smaller processes, in JSON: %zu.", count - out->max_payers).s);
	else
		output_wrap(out, "\nPlacement: no process was looked at. One needs 4 MiB or --pid, and a command must run for a second.");
	if (looks->unread)
		output_wrap(out, "Maps that could not be read, or not in time: %llu.", looks->unread);
}

void render_left_out(const struct output *out, const struct report *report)
{
	if (GET(&report->window, looks)->left_out_ns)
		output_wrap(out, "Note: %s are left out, as faults may have waited while --placement read their process's maps.",
			    text_ns(GET(&report->window, looks)->left_out_ns).s);
}
