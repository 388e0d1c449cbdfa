// SPDX-License-Identifier: GPL-2.0
/* The balancer's scans, and its moves of tasks. The core has the scans' time. */
#include "core/render/sections.h"

#define LISTED_REASONS 2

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

#define SKIP_COUNT(row, reason) { #reason, (row)->skips_##reason },

/* The reasons that can keep memory from being scanned come first. */
static struct phrase list_skips(const struct process_row *row)
{
	const struct {
		const char *reason;
		u64 count;
	} skips[] = { SKIP_REASONS(SKIP_COUNT, row) };
	char *list __free = NULL;
	size_t listed = 0;

	for_each_in(skip, skips)
		if (skip->count && listed++ < LISTED_REASONS)
			append(&list, ", ", "%s %s", skip->reason, text_count(skip->count).s);
	return phrase("%s", list ?: "");
}

static void render_processes(const struct view *view)
{
	struct payer *list __free = payers_list(view->report, false, sort_key_named("scan"), view->out->max_payers);

	for_each_payer(payer, list) {
		const struct process_row *row = &payer->row;

		if (payer->other || !row->scans)
			continue;
		grid_name(view->grid, "SCANNED", row->comm, COMMAND_COLUMNS);
		grid_cell(view->grid, ">PID", "%lld", row->pid);
		grid_figure(view->grid, ">SCANS", UNIT_COUNT, row->scans);
		grid_figure_if(view->grid, ">MiB MARKED", UNIT_PAGES, row->marked_pages, FIGURE_PTES);
		grid_name(view->grid, "MAPPINGS PASSED OVER", has(view->sum, FIGURE_SKIPS) ? list_skips(row).s : "-", 38);
	}
}

const struct subject scanner_subject = {
	.sections = {
		{ CHAPTER_BALANCER, render_scheduling },
		{ CHAPTER_BALANCER, render_processes },
	},
};
