/* SPDX-License-Identifier: GPL-2.0 */
/* The module's counts against the kernel's own. */
#ifndef NC_MODEL_AUDIT_H
#define NC_MODEL_AUDIT_H

#include "core/model/summary.h"

#define MAX_AUDITS 10

/* From best to worst. */
enum verdict { AGREES, IN_FLIGHT, DIFFERS };

struct audit {
	const char *counters;	/* of vmstat, with commas between them */
	const char *label;
	u64 module;
	enum figure figure;
	bool headline;		/* shown even if it agrees */
	const char *omits;	/* events that the module counts, and vmstat does not */
	u64 kernel;
	enum verdict verdict;
};

struct audits {
	struct audit items[MAX_AUDITS];
	size_t count;
	enum verdict verdict;
};

void audit_window(struct audits *audits, const struct snapshot *window,
		  const struct summary *summary);

#endif
