/* SPDX-License-Identifier: GPL-2.0 */
/* What a renderer is given: a window, and how it developed over time. */
#ifndef NC_MODEL_REPORT_H
#define NC_MODEL_REPORT_H

#include "model/audit.h"
#include "model/findings.h"
#include "model/payers.h"

#define MAX_POINTS 240

/* When it is full, neighbours merge: any number of samples fits. */
struct timeline {
	struct point_row points[MAX_POINTS];
	size_t count;
	u64 samples, samples_per_point;
};

struct convergence {
	const struct point_row *first, *last;	/* with hint faults; NULL if fewer than two had */
	bool moved, settled;
	u64 settled_ns;
};

struct report {
	struct snapshot window;
	struct timeline timeline;
	struct selection selection;
	bool cut_short;

	/* From report_finish(). */
	struct summary summary;
	struct audits audits;
	struct convergence convergence;
	struct findings findings;
};

struct report *report_new(const struct selection *selection);
void report_add(struct report *report, const struct snapshot *window);
void report_finish(struct report *report);
struct report *report_of(const struct snapshot *window, const struct selection *selection);
void report_free(struct report *report);
struct point_row timeline_merge(const struct point_row *points, size_t count);
int slower_first(const void *a, const void *b);

#endif
