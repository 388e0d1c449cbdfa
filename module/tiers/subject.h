/* SPDX-License-Identifier: GPL-2.0 */
/* Memory tiers: the pages that are promoted to the top tier, and those that are demoted. */
#ifndef NC_TIERS_SUBJECT_H
#define NC_TIERS_SUBJECT_H

#include "compat/tiers.h"
#include "core/nodes.h"
#include "core/subject.h"

/* All these count pages. */
struct nc_tiers_process {
	struct nc_amount promoted, demoted;
};

struct nc_tiers_totals {
	struct nc_amount demoted[2];	/* by a process that was short of memory, and by kswapd */
};

struct nc_tiers_thread {};
struct nc_tiers_pair {};

int nc_tiers_init(void);
void nc_tiers_record(const struct nc_event *event);
void nc_tiers_show_migrations(struct seq_file *file, struct nc_scratch *scratch);
void nc_tiers_show_health(struct seq_file *file);
void nc_tiers_put_process(struct seq_file *file, const struct nc_process *row);

/* A demotion, or a move of the balancer's from a node without CPUs. */
static __always_inline bool nc_tiers_wants(const struct nc_event *event)
{
	if (!nc_is_migration(event) || !nc_may_have_tiers())
		return false;
	return nc_reason_demotes(event->reason) ||
	       (event->caller != NC_BY_OTHER && event->src != NUMA_NO_NODE &&
		!node_state(event->src, N_CPU));
}

static const struct nc_subject nc_tiers_subject __maybe_unused = {
	.init = nc_tiers_init,
	.wants = nc_tiers_wants,
	.record = nc_tiers_record,
	.show_migrations = nc_tiers_show_migrations,
	.show_health = nc_tiers_show_health,
	.put_process = nc_tiers_put_process,
};

#endif
