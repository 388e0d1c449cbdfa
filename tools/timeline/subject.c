// SPDX-License-Identifier: GPL-2.0
/* How locality and the moves developed over the samples of a report. */
#include "core/render/json.h"
#include "timeline/timeline.h"

#define LISTED_STRETCHES 12

DEFINE_TABLES(TIMELINE_TABLES)

static void add_point(struct report *report, const struct snapshot *window, bool skipped)
{
	const struct process_total_row *paid = GET(window, process_total);
	struct point_row point = {
		.start_ns = report->span.ns,
		.window_ns = GET(window, window)->ns,
		.end_ns = report->span.ns + GET(window, window)->ns,
		.hint_faults = sum_rows(row, window, hint, count,
					node_has_memory(&report->window, row->cpu_node)),
		.hint_local = sum_rows(row, window, hint, count, row->cpu_node == row->memory_node),
		.pages_migrated = pages_moved(window, BALANCER),
		.stall_ns = paid->stall_ns,
		.fault_ns = paid->fault_ns,
	};

	if (skipped)
		return;
	if (report->whole) {
		point.hint_faults = paid->hint_faults;
		point.hint_local = paid->hint_local;
		point.pages_migrated = minus(paid->pages_migrated,
					     sum_rows(row, window, process, called_pages, true));
	}
	for_each_fault(row, window, EVERYONE)
		hist_add_octaves(&row->hist, starts(row->class, "hint_") ? point.hint_octaves :
									   point.fault_octaves);
	timeline_add(report_timeline(report), &point);
}

static void finish(struct report *report)
{
	struct timeline *timeline = report_timeline(report);

	for_each(point, timeline->points, timeline->count) {
		cap(&point->stall_ns, report->summary.stall.total_ns);
		cap(&point->fault_ns, report->summary.fault_ns);
	}
	trend_find(&timeline->trend, timeline);
}

static struct phrase describe_moves(const struct trend *trend, const struct span *span)
{
	struct phrase until = span_time(span, trend->until_ns, 1);

	if (trend->moves == MOVES_SETTLED)
		return phrase("; moves died down after %s", until.s);
	if (trend->moves == MOVES_PAUSED)
		return phrase("; the balancer moved no page after %s", until.s);
	return phrase("%s", trend->moves == MOVES_GO_ON ? "; pages were still moving" : "");
}

static void render_trend(const struct view *view)
{
	const struct summary *sum = view->sum;
	const struct trend *trend = &report_timeline(view->report)->trend;
	struct phrase moves = describe_moves(trend, &view->report->span);

	if (trend->locality_changed)
		say(view, "Local hint faults went from %s to %s%s",
		    show_share(trend->first.hint_local, trend->first.hint_faults).s,
		    show_share(trend->last.hint_local, trend->last.hint_faults).s, moves.s);
	else if (sum->hints_could_be_local)
		say(view, "%s of %llu hint faults were local%s",
		    !enough(sum->hints_could_be_local) ? text_count(sum->hints_local).s :
		    show_share(sum->hints_local, sum->hints_could_be_local).s,
		    sum->hints_could_be_local, moves.s);
	if (sum->top_unscanned && sum->hints)
		say(view, "%llu hint faults looked for pages to promote%s. Mode 2 does not scan the top tier, so they say nothing of locality.",
		    sum->hints, moves.s);
	else if (sum->hints != sum->hints_could_be_local)
		say(view, "%llu hint faults came from CPUs without local memory. They cannot be local, and are left out of the machine's percentages.",
		    sum->hints - sum->hints_could_be_local);
}

static void render_timeline(const struct view *view)
{
	const struct timeline *timeline = report_timeline(view->report);
	size_t step = (timeline->count + LISTED_STRETCHES - 1) / LISTED_STRETCHES;

	if (timeline->count < 2 || !(view->sum->hints || (ROWS(view->window, scope) && view->sum->fault_ns)))
		return;
	for (size_t i = 0; i < timeline->count; i += step) {
		struct point_row sum = timeline_merge(timeline->points + i,
						      MIN(step, timeline->count - i));

		grid_cell(view->grid, "OVER TIME", "to %s",
			  span_time(&view->report->span, point_end_ns(&sum), 1).s);
		grid_fields(view->grid, TABLE_point, &sum);
	}
}

static void add_json(struct json_object *document, const struct report *report)
{
	const struct timeline *timeline = report_timeline(report);

	json_add_rows(document, "timeline", TABLE_point, timeline->points, timeline->count);
	json_add_if(document, "settled_ns", timeline->trend.moves == MOVES_SETTLED,
		    timeline->trend.until_ns);
}

const struct subject timeline_subject = {
	.sections = {
		{ UNDER_BALANCING, render_trend },
		{ CHAPTER_TIMELINE, render_timeline, .json = add_json },
	},
	.state_size = sizeof(struct timeline),
	.add = add_point,
	.finish = finish,
};
