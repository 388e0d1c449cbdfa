/* SPDX-License-Identifier: GPL-2.0 */
/* Huge pages: their rows, and what THP's settings come to. */
#ifndef NC_THP_THP_H
#define NC_THP_THP_H

#include "core/model/summary.h"

#define FIELDS_collapse(F)							\
	F(COUNTER, U64, count)							\
	F(COUNTER, U64, pages, METRIC("collapsed_pages", "Base pages collapsed into THP."))	\
	F(COUNTER, U64, total_ns, METRIC("collapse_seconds", "Time in collapses into THP."),	\
	  .needs = FIGURE_COLLAPSE_TIME)						\
	F(COUNTER, CAUSES, causes, .needs = FIGURE_COST | FIGURE_COLLAPSE_TIME)
#define FIELDS_thp_split(F)							\
	F(KEY, WORD, trigger, .heading = "THP SPLIT IN")				\
	F(COUNTER, U64, mappings, COLUMN(">MAPPINGS", UNIT_COUNT),		\
	  METRIC("thp_split_mappings", "Huge mappings split into base ones."))	\
	F(COUNTER, U64, folios, COLUMN(">HUGE PAGES", UNIT_COUNT),		\
	  METRIC("thp_split_folios", "Huge pages split."), .needs = FIGURE_FOLIO_SPLITS)

#define THP_TABLES(T) \
	T(collapse, COUNTS, FIGURE_COLLAPSES, "collapses") \
	T(thp_split, COUNTS, FIGURE_SPLITS, "thp_splits")

THP_TABLES(DECLARE_TABLE)

/* The top-level setting rules only the sizes that inherit it. */
bool thp_huge_is(const struct machine_row *machine, const char *setting);
bool huge_pages_dominate(const struct snapshot *window, const struct summary *summary);
bool thp_rules_any(const struct machine_row *machine);
bool thp_rules_huge(const struct machine_row *machine);
bool thp_rules_only_huge(const struct machine_row *machine);

#endif
