/* SPDX-License-Identifier: GPL-2.0 */
/* The rows of fates, and of each route's break-even. */
#ifndef NC_FATES_TABLES_H
#define NC_FATES_TABLES_H

#include "core/model/snapshot.h"

#define FIELDS_fate(F)								\
	ROUTE(F) F(KEY, WORD, size) FATES(F) FATE(F, freed_at_exit_pages)	\
	FATE(F, kept_local_pages) FATE(F, kept_remote_pages)
/* Of a route of the balancer's; NAN marks what is not known. */
#define FIELDS_break_even(F)							\
	ROUTE(F) F(VALUE, U64, pages) F(VALUE, REAL, page_cost_ns) F(VALUE, REAL, saving_ns)	\
	F(VALUE, REAL, misses)

#define FATES_TABLES(T) T(fate, COUNTS, FIGURE_FATES) T(break_even, DERIVED)

FATES_TABLES(DECLARE_TABLE)

#endif
