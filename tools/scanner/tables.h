/* SPDX-License-Identifier: GPL-2.0 */
/* The rows of skipped scans, and of moves of tasks. */
#ifndef NC_SCANNER_TABLES_H
#define NC_SCANNER_TABLES_H

#include "core/model/snapshot.h"

#define FIELDS_skip(F) F(KEY, WORD, reason) F(COUNTER, U64, count)
#define FIELDS_task_move(F)							\
	ROUTE(F) F(KEY, WORD, kind)						\
	F(COUNTER, U64, count, METRIC("task_moves", "Attempts to move or swap a task."))
#define SCANNER_TABLES(T) \
	T(skip, COUNTS, FIGURE_SKIPS, "skipped_scans") T(task_move, COUNTS, FIGURE_TASKS, "task_moves")

SCANNER_TABLES(DECLARE_TABLE)

#endif
