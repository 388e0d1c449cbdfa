// SPDX-License-Identifier: GPL-2.0
/* The balancer's scans, and its moves of tasks. The core has the scans' time. */
#include "findings/findings.h"

#define FIELDS_skip(F) F(KEY, WORD, reason) F(COUNTER, U64, count)
#define FIELDS_task_move(F)							\
	ROUTE(F) F(KEY, WORD, kind)						\
	F(COUNTER, U64, count, METRIC("task_moves", "Attempts to move or swap a task."))
#define SCANNER_TABLES(T) \
	T(skip, COUNTS, FIGURE_SKIPS, "skipped_scans") \
	T(task_move, COUNTS, FIGURE_TASKS, "task_moves")

SCANNER_TABLES(DECLARE_TABLE)
DEFINE_TABLES(SCANNER_TABLES)

static void render_scheduling(const struct output *out, const struct report *report)
{
	char *skips __free = NULL;
	const struct snapshot *window = &report->window;
	const struct scanner_row *scanner = GET(window, scanner);
	const struct summary *sum = &report->summary;

	if (!scanner->count && !scanner->ptes && !ROWS(window, task_move))
		return;
	output_wrap(out, "\nScans by the balancer: %s; PTEs that they marked: %s",
		    !has(sum, FIGURE_SCANS) ? "unavailable" :
		    !percentile_is_sure(&LATENCY(scanner), 99) ? text_count(scanner->count).s :
		    phrase("%llu (p99 %s)", scanner->count,
			   show_percentile(&LATENCY(scanner), 99).s).s,
		    has(sum, FIGURE_PTES) ? text_count(scanner->ptes).s : "unavailable");
	for_each_row(row, window, skip)
		append(&skips, ", ", "%s %llu", row->reason, row->count);
	if (skips)
		output_wrap(out, "Scans skipped: %s", skips);
	if (has(sum, FIGURE_TASKS))
		output_wrap(out, "The balancer tried to move a task %llu times and to swap two %llu times; %llu times it failed or found no CPU",
			    sum_rows(row, window, task_move, count, same(row->kind, "move")),
			    sum_rows(row, window, task_move, count, same(row->kind, "swap")),
			    sum_rows(row, window, task_move, count, same(row->kind, "stick")));
}

DECLARE_RULES(scanner);

const struct subject scanner_subject = {
	.rules = scanner_rules,
	.sections = {
		{ CHAPTER_BALANCER, render_scheduling },
	},
	.add_tables = add_tables,
};
