/* SPDX-License-Identifier: GPL-2.0 */
/* The module's counts against the kernel's own. */
#ifndef NC_MODEL_VMSTAT_H
#define NC_MODEL_VMSTAT_H

#include "core/model/summary.h"

#define MAX_VMSTAT_CHECKS 16

/* From best to worst. */
enum verdict { AGREES, IN_FLIGHT, DIFFERS };

struct vmstat_check {
	const char *counters;	/* of vmstat, with commas between them */
	const char *label;
	u64 module;
	enum figure figure;
	bool headline;		/* shown even if it agrees */
	const char *omits;	/* events that the module counts, and vmstat does not */
	u64 kernel;
	enum verdict verdict;
};

struct vmstat_checks {
	struct vmstat_check items[MAX_VMSTAT_CHECKS];
	size_t count;
	enum verdict verdict;
};

void vmstat_compare(struct vmstat_checks *checks, const struct snapshot *window,
		    const struct summary *summary, struct vmstat_check *items, size_t count);
void vmstat_compare_core(struct vmstat_checks *checks, const struct snapshot *window,
			 const struct summary *summary);

#endif
