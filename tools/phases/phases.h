/* SPDX-License-Identifier: GPL-2.0 */
/* The row of a phase. */
#ifndef NC_PHASES_PHASES_H
#define NC_PHASES_PHASES_H

#include "core/model/snapshot.h"

#define FIELDS_phase(F) F(KEY, WORD, reason) F(KEY, WORD, name) F(COUNTER, U64, total_ns)
#define PHASES_TABLES(T) T(phase, COUNTS, FIGURE_PHASES, "phases")

PHASES_TABLES(DECLARE_TABLE)

#endif
