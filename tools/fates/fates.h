/* SPDX-License-Identifier: GPL-2.0 */
/* Was it worth it: what became of the balancer's pages, and when they would pay. */
#ifndef NC_FATES_FATES_H
#define NC_FATES_FATES_H

#include "core/render/json.h"

#define FIELDS_fate(F)								\
	ROUTE(F) F(KEY, WORD, size) FATES(F) FATE(F, freed_at_exit_pages)	\
	FATE(F, kept_local_pages) FATE(F, kept_remote_pages)
/* Of a route of the balancer's; NAN marks what is not known. */
#define FIELDS_break_even(F)							\
	ROUTE(F) F(VALUE, U64, pages) F(VALUE, REAL, page_cost_ns) F(VALUE, REAL, saving_ns)	\
	F(VALUE, REAL, misses)

#define FATES_TABLES(T) T(fate, COUNTS, FIGURE_FATES) T(break_even, DERIVED)

FATES_TABLES(DECLARE_TABLE)

/*
 * A fate counts when it becomes known, so a window also has those of pages that moved
 * before it. Moved and earlier pages together are as many as the fates and the pending.
 */
struct fates {
	struct fate_row counts;
	u64 pending_pages, earlier_pages;	/* at least */
	u64 error_pages;	/* each count is within this of the truth, 95 times in 100 */
};

struct fates fates_of_route(const struct snapshot *window, s64 src, s64 dst, const char *size);
struct fates fates_sum(const struct snapshot *window, const char *size);
struct fates fates_of_process(const struct process_row *row);
struct break_even_row *break_evens(const struct snapshot *window, const struct summary *sum,
				   size_t *count);
char *worth_describe(const struct snapshot *window, const struct summary *sum);

void json_add_worth(struct json_object *parent, const struct snapshot *window,
		    const struct summary *sum);

#endif
