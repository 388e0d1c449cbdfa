/* SPDX-License-Identifier: GPL-2.0 */
/* What a renderer is given: the sum of a series of windows, and what the subjects made of it. */
#ifndef NC_MODEL_REPORT_H
#define NC_MODEL_REPORT_H

#include "core/model/summary.h"
#include "core/subject.h"

/* Of a row with costs. A process that only calls move_pages() has no stall, yet matters. */
#define MOVE_WEIGHT(row) (MAX((row)->stall_ns, (row)->migrate_ns) + (row)->wait_ns)
/* The same, with all faults and throttling. */
#define WEIGHT(row) (MAX(MOVE_WEIGHT(row), (row)->fault_ns + (row)->scan_ns) + (row)->throttle_ns)

/* Whom a report is about, and how it lists them. */
struct selection {
	bool by_cgroup;
	const struct sort_key *sort;	/* NULL unless the user chose one */
	u64 pid;		/* 0 for any */
	const char *cgroup;	/* with its subtree; NULL for any */
	bool only_command;
	bool figures_only;	/* nobody will look at findings */
	bool recorded;		/* the samples come from a recording */
	u64 reaper;		/* marks this process's descendants */
	u64 slow;		/* so many slow events are to be listed, or 0 */
};

/* Where a stretch of a recording lies. */
struct span {
	u64 offset_ns, ns;
	struct date_row start;	/* zeroes if the recording has no dates */
	u64 gap_ns;		/* the part of ns in which nothing was recorded */
};

/* The machine's figures, and how far the processes' own total is ahead of them. */
struct cost_limits {
	struct process_total_row machine, ahead;
};

/* A sample is dated a little after it is taken, so only more than this is a jump of the clock. */
#define MAX_DATE_ERROR_NS (5 * NS_PER_S)
#define MAX_VMSTAT_CHECKS 16

/* From best to worst. */
enum verdict { AGREES, IN_FLIGHT, DIFFERS };

struct vmstat_check {	/* NOLINT(clang-analyzer-optin.performance.Padding): in the order of a row */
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

struct report {
	struct snapshot window;
	struct selection selection;
	struct report *whole;		/* the rest of the samples, if a scope is cut from them */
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
	struct error *error;		/* why it cannot be printed, or NULL */
	int status;			/* with which the command is to exit */

	void *states[MAX_SUBJECTS];
};

struct report *report_new(const struct selection *selection);
void *report_state(const struct report *report, const struct subject *subject);
void report_skip(struct report *report, const struct snapshot *window);
void report_add(struct report *report, const struct snapshot *window);
void report_leave_out(struct report *report, const struct snapshot *window);
void report_finish(struct report *report);
struct report *report_of(const struct snapshot *window, const struct selection *selection);
void report_free(struct report *report);

bool process_is_marked(const struct selection *selection, const struct process_row *row);
struct span span_of(const struct snapshot *sample, u64 offset_ns);
u64 local_ns(const struct span *span);
struct phrase show_date(u64 ns, const char *format, int decimals);
struct phrase span_time(const struct span *span, u64 ns, int decimals);
struct phrase span_describe(const struct span *span);

/* For a subject's header: defines @function, which gives what a report keeps for the subject. */
#define DECLARE_STATE(name, type, function)				\
	extern const struct subject name##_subject;			\
	static inline type *function(const struct report *report)	\
	{								\
		return report_state(report, &name##_subject);		\
	}

/* reconcile.c */
#define FIT(whole, ...) fit((u64 *[]) { __VA_ARGS__ }, ARRAY_SIZE(((u64 *[]) { __VA_ARGS__ })), whole)

void fit(u64 **parts, size_t count, u64 whole);
void fit_causes(u64 *ns, u64 whole_ns);
void cut_cost(struct process_total_row *cost, const struct cost_limits *limits);
void reconcile_machine(struct snapshot *window);
struct cost_limits reconcile_processes(struct snapshot *window, const struct summary *sum);

static inline void cap(u64 *part, u64 whole)
{
	*part = MIN(*part, whole);
}

/* vmstat.c */
void vmstat_compare(struct vmstat_checks *checks, const struct snapshot *window,
		    const struct summary *summary, struct vmstat_check *items, size_t count);
void vmstat_compare_all(struct vmstat_checks *checks, const struct snapshot *window,
			const struct summary *summary);

/* payers.c */
struct sort_key {
	const char *name;
	size_t offset;
	int direction;
	char letter;		/* in top */
};

/* Ends with an empty one. */
extern const struct sort_key sort_keys[];
/* By all that a payer lost. */
extern const struct sort_key by_weight;

struct payer {
	struct process_row row;
	const char *cgroup;	/* its path, or NULL in a reader that knows no cgroups */
	u64 processes, folded;
	bool marked, other;
};

const struct sort_key *sort_key_named(const char *name);
struct payer *payers_list(const struct report *report, bool by_cgroup,
			  const struct sort_key *usual_sort, size_t limit);

/* With "other", which is the last. */
#define for_each_payer(payer, list) \
	for (const struct payer *payer = (list); payer; payer = payer->other ? NULL : payer + 1)

#endif
