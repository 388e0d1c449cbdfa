/* SPDX-License-Identifier: GPL-2.0 */
/* What it costs to move a page, and the phases of that. */
#ifndef NC_PHASES_PHASES_H
#define NC_PHASES_PHASES_H

#include "core/model/summary.h"

#define FIELDS_phase(F) \
	F(KEY, WORD, reason) F(KEY, WORD, name) F(COUNTER, U64, total_ns) INTERNAL(F, large_ns)
/* For base pages or for large folios. Times are per base page, and a phase's is NAN if unknown. */
#define FIELDS_page_cost(F)								\
	F(KEY, WORD, reason) F(KEY, WORD, size) F(VALUE, U64, pages) F(VALUE, U64, folios)	\
	F(VALUE, U64, total_ns) F(VALUE, U64, page_ns) F(VALUE, REAL, call_pages)	\
	F(VALUE, U64, estimated) F(VALUE, REAL, allocate_ns) F(VALUE, REAL, unmap_ns)	\
	F(VALUE, REAL, flush_ns) F(VALUE, REAL, copy_ns) F(VALUE, REAL, remap_ns)
#define PHASES_TABLES(T) T(phase, COUNTS, FIGURE_PHASES, "phases") T(page_cost, DERIVED)

PHASES_TABLES(DECLARE_TABLE)

/* The phases that are shown. Most of a TLB flush is inside the unmap, so the rest goes there too. */
extern const struct shown_phase {
	const char *name, *heading;
	enum nc_phase phase;
} shown_phases[4];

struct page_cost_row *page_costs(const struct snapshot *window, size_t *count);
double shown_phase_ns(const struct page_cost_row *cost, const struct shown_phase *shown);
double balancer_price_ns(const struct summary *sum);

#endif
