// SPDX-License-Identifier: GPL-2.0
/* The balancer's scans, and its moves of tasks. The core has the scans' time. */
#include "core/render/sections.h"

#define FIELDS_skip(F) F(KEY, WORD, reason) F(COUNTER, U64, count)
#define FIELDS_task_move(F)							\
	ROUTE(F) F(KEY, WORD, kind)						\
	F(COUNTER, U64, count, METRIC("task_moves", "Attempts to move or swap a task."))
#define SCANNER_TABLES(T) \
	T(skip, COUNTS, FIGURE_SKIPS, "skipped_scans") \
	T(task_move, COUNTS, FIGURE_TASKS, "task_moves")

SCANNER_TABLES(DECLARE_TABLE)
DEFINE_TABLES(SCANNER_TABLES)

static void render_scheduling(const struct view *view)
{
	char *skips __free = NULL;
	const struct scanner_row *scanner = GET(view->window, scanner);

	if (!scanner->count && !scanner->ptes && !ROWS(view->window, task_move))
		return;
	say(view, "\nScans by the balancer: %s; PTEs that they marked: %s",
	    !has(view->sum, FIGURE_SCANS) ? "unavailable" :
	    !percentile_is_sure(&LATENCY(scanner), 99) ? text_count(scanner->count).s :
	    phrase("%llu (p99 %s)", scanner->count,
		   show_percentile(&LATENCY(scanner), 99).s).s,
	    has(view->sum, FIGURE_PTES) ? text_count(scanner->ptes).s : "unavailable");
	for_each_row(row, view->window, skip)
		append(&skips, ", ", "%s %llu", row->reason, row->count);
	if (skips)
		say(view, "Scans skipped: %s", skips);
	if (has(view->sum, FIGURE_TASKS))
		say(view, "The balancer tried to move a task %llu times and to swap two %llu times; %llu times it failed or found no CPU",
		    sum_rows(row, view->window, task_move, count, same(row->kind, "move")),
		    sum_rows(row, view->window, task_move, count, same(row->kind, "swap")),
		    sum_rows(row, view->window, task_move, count, same(row->kind, "stick")));
}

const struct subject scanner_subject = {
	.sections = {
		{ CHAPTER_BALANCER, render_scheduling },
	},
};
