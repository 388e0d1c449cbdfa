/* SPDX-License-Identifier: GPL-2.0 */
/* Memory tiers: which nodes are the slow ones, and what moved between them and the top. */
#ifndef NC_MODEL_TIERS_H
#define NC_MODEL_TIERS_H

#include "core/model/report.h"
#include "tiers/tables.h"

void tiers_by_cpus(struct snapshot *machine);
void tiers_infer(struct snapshot *window);
struct phrase describe_tiers(const struct snapshot *window);
struct tier_moves_row sum_tier_moves(const struct snapshot *window);
bool tiers_bounce_pages(const struct snapshot *window);

extern const struct subject tiers_subject;

static inline struct tier_moves_row *report_tier_moves(const struct report *report)
{
	return report_state(report, &tiers_subject);
}

#endif
