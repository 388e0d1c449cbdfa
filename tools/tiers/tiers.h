/* SPDX-License-Identifier: GPL-2.0 */
/* Memory tiers, and what moved between them. */
#ifndef NC_TIERS_TIERS_H
#define NC_TIERS_TIERS_H

#include "core/model/report.h"

#define FIELDS_demotion(F)							\
	F(KEY, WORD, by)							\
	F(COUNTER, U64, pages, METRIC("demoted_pages", "Pages demoted to a slower tier."))	\
	F(COUNTER, U64, total_ns, METRIC("demotion_seconds", "Time spent demoting."))
/* Only vmstat counts these. */
#define FIGURE_CANDIDATES (FIGURE_TIERING | FIGURE_OUTCOMES | FIGURE_MACHINE)
/* Moves between tiers. A page that is refused counts at each attempt. */
#define FIELDS_tier_moves(F)							\
	F(COUNTER, U64, promoted_pages) F(COUNTER, U64, promoted_ns)		\
	F(COUNTER, U64, demoted_pages) F(COUNTER, U64, demoted_ns)		\
	F(COUNTER, U64, kswapd_pages, .needs = FIGURE_TIERING)			\
	F(COUNTER, U64, kswapd_ns, .needs = FIGURE_TIERING)			\
	F(COUNTER, U64, other_pages) F(COUNTER, U64, other_ns)			\
	F(COUNTER, U64, within_pages) F(COUNTER, U64, within_ns)		\
	F(COUNTER, U64, back_up_pages) F(COUNTER, U64, back_down_pages)		\
	F(COUNTER, U64, candidate_pages, .needs = FIGURE_CANDIDATES)			\
	F(COUNTER, U64, rate_limited_pages, .needs = FIGURE_CANDIDATES)		\
	F(COUNTER, U64, top_full_pages, .needs = FIGURE_OUTCOMES)

#define TIERS_TABLES(T) T(demotion, COUNTS, FIGURE_TIERING) T(tier_moves, DERIVED)

TIERS_TABLES(DECLARE_TABLE)

bool route_crosses_tiers(const struct snapshot *window, s64 src, s64 dst);
struct phrase describe_tiers(const struct snapshot *window);
struct tier_moves_row sum_tier_moves(const struct snapshot *window);
bool tiers_bounce_pages(const struct snapshot *window);

#endif
