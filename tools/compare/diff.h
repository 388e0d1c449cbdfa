/* SPDX-License-Identifier: GPL-2.0 */
/* numacost diff: two sides of one or more runs each, figure by figure. */
#ifndef NC_COMPARE_DIFF_H
#define NC_COMPARE_DIFF_H

#include "core/cmd/options.h"
#include "evidence/stats.h"

/* What git bisect run takes for "skip this commit". */
#define EXIT_CANNOT_JUDGE 125
/* Beside the summary's figures: the recording is the whole of a command that succeeded. */
#define FIGURE_RUN (1ULL << 63)

enum { OLD, NEW };

extern const char *const side_names[2];

/* The recordings of one workload on one side. */
struct diff_side {
	struct report **reports;
	size_t count;
	u64 measured;		/* figures, in all of them */
	bool failed;		/* in all of them, or there are none */
};

/* A folder within both sides; or, without a name, what lies directly in them. */
struct workload {
	char *name;
	struct diff_side sides[2];
};

struct diff_unit {
	const char *name;
	const char *rate;	/* if it is that of a sum, which grows with a recording's length */
	double ns;		/* in one, if it is a time */
};

/* The tables of the text. One screen always has the first two. */
enum diff_group { GROUP_RUN, GROUP_PAGE, GROUP_TIME, GROUP_MOVES, GROUP_FAULTS, GROUP_SITES, NR_GROUPS };
enum diff_evidence { DIFF_TOO_FEW, DIFF_ONE_RUN, DIFF_IN_NOISE, DIFF_BEYOND_NOISE };

struct compared {
	struct stats sides[2];
	struct change change;
};

struct diff_figure {
	char name[160];
	struct diff_unit unit;
	enum diff_group group;
	u64 needs;		/* figures */
	bool detail;		/* a part or a percentile of another, which does not lead */
	double grain;		/* the share of its value by which it may be off in any run */

	const struct workload *workload;
	u64 events[2];
	size_t runs_with[2];	/* in which it was not nothing */
	bool weighty;		/* though a detail, it was a good part of its whole in some run */
	struct compared total, rate;

	/* From diff_judge(). */
	bool as_rate;
	const char *presence;	/* "new", "gone" or NULL */
	enum diff_evidence evidence;
	u64 rank;		/* the greater, the sooner it is named */
};

/* --fail-if, on one figure. */
struct gate {
	const char *text;
	const struct diff_figure *figure;
	double percent;		/* the change that is tolerated */
	int sign;		/* and its direction */
	struct change change;
	enum { GATE_PASSED, GATE_UNKNOWN, GATE_FAILED } result;
};

/* Each is there once. */
struct remarks {
	struct phrase *items;
	size_t count;
};

struct diff {
	struct workload *workloads;
	struct diff_figure *figures;
	struct gate *gates;
	size_t nr_workloads, nr_figures, nr_gates;
	struct remarks notes;		/* what was left out, and why */
	struct remarks settings;	/* those that differ between the sides */
	bool one_run;			/* on some side of every workload */
	bool incomplete;		/* a workload is missing or has failed, on a whole side */
};

static inline bool is_measured(const struct diff_figure *figure, int side)
{
	return (figure->workload->sides[side].measured & figure->needs) == figure->needs;
}

static inline bool is_runs(const struct workload *workload)
{
	return workload->sides[OLD].measured & workload->sides[NEW].measured & FIGURE_RUN;
}

static inline size_t fewest_runs(const struct workload *workload)
{
	return MIN(workload->sides[OLD].count, workload->sides[NEW].count);
}

/* Otherwise a sum differs only as its recordings differ in length. */
static inline bool goes_one_way(const struct diff_figure *figure)
{
	return !figure->unit.rate || is_runs(figure->workload) ||
	       !(figure->total.change.percent * figure->rate.change.percent <= 0);
}

static inline const struct compared *as_shown(const struct diff_figure *figure)
{
	return figure->as_rate ? &figure->rate : &figure->total;
}

/* With its workload's, as --fail-if takes it. */
static inline struct phrase full_name(const struct diff_figure *figure)
{
	const char *workload = figure->workload->name;

	return phrase("%s%s%s", workload, *workload ? "/" : "", figure->name);
}

PRINTF(2) void remark(struct remarks *remarks, const char *format, ...);
__must_check struct error *diff_load(struct diff *diff, const struct options *options);
void diff_compare_settings(struct diff *diff);
void diff_measure(struct diff *diff, const struct workload *workload);
void diff_judge(struct diff *diff);
struct diff_figure *diff_ranked(const struct diff *diff);
struct change diff_change(const struct diff_figure *figure, const struct compared *values,
			  double risk);
__must_check struct error *gate_parse(struct gate *gate, const char *text);
__must_check struct error *gates_judge(struct diff *diff, const struct values *texts);
void diff_print_text(const struct output *out, const struct diff *diff);

extern struct values diff_gates;

int cmd_diff(const struct options *options);

#endif
