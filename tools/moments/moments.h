/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The moments in which someone lost far more time than they usually do. Each command of each
 * cgroup is held against itself, so that a neighbour who always loses much hides nobody.
 */
#ifndef NC_MOMENTS_MOMENTS_H
#define NC_MOMENTS_MOMENTS_H

#include "cgroups/cgroups.h"

/* Of some samples. A rate is the time lost in one, as a share of its length. */
struct rates {
	double samples, sum, squares;
};

/* Samples in a row in which one command of one cgroup lost time at much the same rate. */
struct stretch {
	const struct sufferer *who;
	struct span span;
	u64 first_ns, last_ns;	/* the middles of its outer samples, on the clock of --from */
	struct rates rates;
	struct process_total_row cost;
	u64 lost_ns;
	s64 pid;		/* that lost most in any one sample */
	u64 most_ns;
	/* Set as it is judged. */
	double usual, score;
};

#define KEPT_STRETCHES 4

struct sufferer {
	const char *key;	/* the cgroup's path in the report, which is only compared */
	char comm[32];
	struct rates rates;
	struct stretch present, open, worst[KEPT_STRETCHES];
	struct sufferer *next;	/* among those of the present sample */
	char cgroup[];
};

#define SUFFERER_SETS 1024
#define SUFFERER_WAYS 4
#define MAX_MOMENTS 5

struct moments {
	struct sufferer *sufferers[SUFFERER_SETS * SUFFERER_WAYS];
	/* Once the report is finished. */
	struct stretch items[MAX_MOMENTS];
	size_t count;
};

void moments_add(struct report *report, const struct snapshot *window, bool skipped);
void moments_choose(struct report *report);
void moments_free(struct report *report);

DECLARE_STATE(moments, struct moments, report_moments)

#endif
