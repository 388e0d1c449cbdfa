// SPDX-License-Identifier: GPL-2.0
/* The slowest events, also those that have not ended, and why they were slow. */
#include "core/render/sections.h"

#define LISTED_SLOW 5

static struct phrase describe_place(const struct slow_row *row)
{
	if (!*row->mapping)
		return phrase("%s", "");
	if (*row->file)
		return phrase(" in %s %s", same(row->mapping, "shared") ? "shared memory" : "the file",
			      row->file);
	if (same(row->mapping, "file"))
		return phrase(" in a file");
	return phrase(list_has("anonymous,shared", row->mapping) ? " in %s memory" : " in its %s",
		      row->mapping);
}

static struct phrase describe_event(const struct slow_row *row)
{
	if (list_has("fault,guest_fault", row->kind))
		return phrase("%s %sfault%s", row->detail, same(row->kind, "fault") ? "" : "guest ",
			      *row->fault_kind ? phrase(" (%s)", row->fault_kind).s : "");
	return phrase("%s", same(row->kind, "migration") ? phrase("migration (%s)", row->detail).s :
			    same(row->kind, "throttle") ? "memory.high throttling" : row->kind);
}

static struct phrase explain(const struct summary *sum, const struct slow_row *row)
{
	return phrase("%s, a %s of %s (tid %lld)%s%s%s%s", text_ns(row->latency_ns).s,
		      describe_event(row).s, row->comm, row->tid, describe_place(row).s,
		      has(sum, FIGURE_COST) ? ": " : "",
		      has(sum, FIGURE_COST) ? causes_describe(row->causes, 200).s : "",
		      row->holder_pid ? phrase("; %s (pid %lld) held the lock", row->holder_comm,
					       row->holder_pid).s : "");
}

static void put_slow(const struct view *view, const struct slow_row *row)
{
	grid_name(view->grid, "SLOWEST", row->detail, 17);
	grid_figure(view->grid, ">TOOK", UNIT_NS, row->latency_ns);
	grid_cell(view->grid, ">ENDED AT", "%s",
		  span_time(&view->report->span, minus(row->end_ns, view->report->start_ns), 3).s);
	grid_cell(view->grid, ">PID", "%lld", row->pid);
	grid_name(view->grid, "THREAD", row->comm, 12);
	grid_cell(view->grid, ">CPU", "%lld", row->cpu);
	grid_cell(view->grid, "NODES", "%s",
		  row->dst >= 0 ? phrase("%lld->%lld", row->src, row->dst).s :
		  phrase("%lld", row->src >= 0 ? row->src : row->node).s);
	grid_cell(view->grid, ">SIZE", "%s",
		  row->pages ? text_bytes(row->pages * view->sum->page_size).s : "-");
}

static void render_slow(const struct view *view)
{
	struct slow_row *rows __free = NULL;
	size_t count = 0;

	for_each_row(row, view->window, slow)
		*push(rows, count) = *row;
	if (!count)
		return;
	SORT_BY(rows, count, latency_ns);
	for_each(row, rows, MIN(count, LISTED_SLOW))
		put_slow(view, row);
	say(view, "%llu events took %s or more; --json lists %zu of them.",
	    GET(view->window, slow_total)->count,
	    text_ns(GET(view->window, module)->slow_us * 1000).s, count);
	if (has(view->sum, FIGURE_COST))
		for_each(row, rows, MIN(count, LISTED_SLOW))
			output_bullet(view->out, "- ", explain(view->sum, row).s);
}

/* Only its end tells a wait for storage from one for a page. */
static const char *describe_wait(const char *cause)
{
	if (same(cause, causes[NC_IO].name))
		return "I/O or a page lock";
	for_each_cause(known)
		if (same(cause, causes[known].name))
			return cause_label(known);
	return cause;
}

static void render_open_faults(const struct view *view)
{
	const struct open_fault_row *longest = max_row(row, view->window, open_fault, open_ns, true);
	const struct open_total_row *all = GET(view->window, open_total);

	if (!longest)
		return;
	say(view, "Still open, and in no total: %sa fault of %s (tid %lld) for %s; now: %s",
	    all->count > 1 ? phrase("%llu faults, %s so far; the longest is ", all->count,
				    text_ns(all->total_ns).s).s : "",
	    longest->comm, longest->tid, text_ns(longest->open_ns).s,
	    describe_wait(longest->cause));
}

static void render_slowest(const struct view *view)
{
	const struct slow_row *slowest = max_row(row, view->window, slow, latency_ns, true);

	if (slowest)
		say(view, "\nSlowest: %s", explain(view->sum, slowest).s);
}

const struct subject slow_subject = {
	.sections = {
		{ CHAPTER_COSTS, render_open_faults, render_open_faults },
		{ CHAPTER_SLOW, render_slow },
		{ CHAPTER_HEALTH, NULL, render_slowest, RANK_FIRST_TABLE + 3 },
	},
};
