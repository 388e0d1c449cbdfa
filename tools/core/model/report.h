/* SPDX-License-Identifier: GPL-2.0 */
/* What a renderer is given: a window, and how it developed over time. */
#ifndef NC_MODEL_REPORT_H
#define NC_MODEL_REPORT_H

#include "core/model/audit.h"
#include "findings/findings.h"
#include "core/model/payers.h"
#include "record/range.h"
#include "core/model/trend.h"

struct report {
	struct snapshot window;		/* without cgroup rows: the ledger has the paths */
	struct timeline timeline;
	struct payers payers;
	struct selection selection;
	struct snapshot first;		/* the first sample's vmstat rows */
	struct span span;
	bool cut_short;
	bool partial;			/* the user chose a part of a recording */
	bool settings_changed;		/* balancing's or THP's */

	/* From report_finish(). */
	struct summary summary;
	struct audits audits;
	struct trend trend;
	struct findings findings;
};

struct report *report_new(const struct selection *selection);
void report_skip(struct report *report, const struct snapshot *window);
void report_add(struct report *report, const struct snapshot *window);
void report_leave_out(struct report *report, const struct snapshot *window);
void report_finish(struct report *report);
struct report *report_of(const struct snapshot *window, const struct selection *selection);
struct payer *report_processes(const struct report *report, const struct sort_key *usual_sort,
			       size_t limit);
void report_free(struct report *report);
int slower_first(const void *a, const void *b, void *unused);

#endif
