/* SPDX-License-Identifier: GPL-2.0 */
/* Costs by cgroup. They are entered sample by sample, and so outlast the processes' rows. */
#ifndef NC_CGROUPS_COSTS_H
#define NC_CGROUPS_COSTS_H

#include "cgroups/paths.h"
#include "core/model/report.h"

/* All cgroups of one path: a service gets a new one each time that it starts. */
struct cgroup {
	const char *path;
	struct cgroup *into;	/* where it has been folded to, if it has */
	u64 id;			/* of the latest cgroup */
	u64 stall_ns, cost_ns;	/* of all its processes; the rest is of those selected */
	struct process_total_row cost;
	unsigned int processes;
	unsigned int folded;	/* the cgroups below it whose costs it holds */
	bool charged;		/* itself, and not only by folding */
	bool marked;
};

/* All zeroes is an empty one. */
struct cgroup_costs {
	struct cgroup **items;
	size_t count;
	void *by_path;		/* a tsearch() tree */
	struct cgroup_id {
		u64 id;
		struct cgroup *cgroup;
	} *names;		/* sorted */
	size_t nr_names;
	u64 folded;		/* how many cgroups have been, in all */
};

void cgroup_costs_name(struct cgroup_costs *cgroups, const struct cgroup_row *row);
struct cgroup *cgroup_by_id(struct cgroup_costs *cgroups, u64 id);
const char *cgroup_path(const struct cgroup_costs *cgroups, u64 id);
void cgroup_costs_bound(struct cgroup_costs *cgroups, const char *keep);
void cgroup_costs_finish(struct cgroup_costs *cgroups, const char *keep);
void cgroup_costs_free(struct cgroup_costs *cgroups);

static inline bool cgroup_is_shown(const struct cgroup *cgroup)
{
	return !cgroup->into && (cgroup->charged || cgroup->folded);
}

extern const struct subject cgroups_subject;

static inline struct cgroup_costs *report_cgroups(const struct report *report)
{
	return report_state(report, &cgroups_subject);
}

#endif
