/* SPDX-License-Identifier: GPL-2.0 */
/* What a renderer is given: the sum of a series of windows, and what the subjects made of it. */
#ifndef NC_MODEL_REPORT_H
#define NC_MODEL_REPORT_H

#include "core/model/reconcile.h"
#include "core/model/vmstat.h"
#include "core/subject.h"

/* Of a row with costs. A process that only calls move_pages() has no stall, yet matters. */
#define MOVE_WEIGHT(row) (MAX((row)->stall_ns, (row)->migrate_ns) + (row)->wait_ns)
/* The same, with all faults and throttling. */
#define WEIGHT(row) (MAX(MOVE_WEIGHT(row), (row)->fault_ns + (row)->scan_ns) + (row)->throttle_ns)

/* Which processes a report lists, and how. */
struct selection {
	bool by_cgroup;
	const struct sort_key *sort;	/* NULL unless the user chose one */
	u64 pid;		/* 0 for any */
	const char *cgroup;	/* with its subtree; NULL for any */
	u64 reaper;		/* marks this process's descendants */
};

/* Where a stretch of a recording lies. */
struct span {
	u64 offset_ns, ns;
	struct date_row start;	/* zeroes if the recording has no dates */
};

struct report {
	struct snapshot window;
	struct selection selection;
	struct span span;
	u64 samples;
	u64 start_ns;			/* on CLOCK_MONOTONIC */
	struct snapshot first;		/* the first sample's vmstat rows */
	struct {
		u64 highest_id;		/* of a process so far */
		u64 dropped_id;		/* that, when rows were last dropped */
		u64 dropped;		/* how many rows have been */
		u64 folded;		/* how many cgroups count as their parents */
	} payers;
	bool cut_short;
	bool partial;			/* the user chose a part of a recording */
	bool settings_changed;		/* balancing's or THP's */

	/* From report_finish(). */
	struct summary summary;
	struct cost_limits limits;
	struct vmstat_checks checks;
	int status;			/* with which the command is to exit */

	void *states[];			/* one for each subject */
};

struct report *report_new(const struct selection *selection);
void *report_state(const struct report *report, const struct subject *subject);
void report_skip(struct report *report, const struct snapshot *window);
void report_add(struct report *report, const struct snapshot *window);
void report_leave_out(struct report *report, const struct snapshot *window);
void report_finish(struct report *report);
struct report *report_of(const struct snapshot *window, const struct selection *selection);
void report_free(struct report *report);

bool has_pid(const struct selection *selection, const struct process_row *row);
bool process_is_marked(const struct selection *selection, const struct process_row *row);
bool process_is_selected(const struct report *report, const struct process_row *row);
struct span span_of(const struct snapshot *sample, u64 offset_ns);
u64 local_ns(const struct span *span);
struct phrase span_time(const struct span *span, u64 ns, int decimals);
struct phrase span_describe(const struct span *span);

/* For a subject's header: defines @function, which gives what a report keeps for the subject. */
#define DECLARE_STATE(name, type, function)				\
	extern const struct subject name##_subject;			\
	static inline type *function(const struct report *report)	\
	{								\
		return report_state(report, &name##_subject);		\
	}

#endif
