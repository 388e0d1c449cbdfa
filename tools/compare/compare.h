/* SPDX-License-Identifier: GPL-2.0 */
/* Statistics, the scores of benchmarks, and the experiments of numacost ab. */
#ifndef NC_COMPARE_COMPARE_H
#define NC_COMPARE_COMPARE_H

#include <regex.h>

#include "knobs/knobs.h"
#include "lines/lines.h"
#include "nodes/nodes.h"

/* A running mean and variance. It starts as all zeroes. */
struct stats {
	size_t count;
	double mean, squares;	/* the latter sums the squared distances from the mean */
};

/* A change and its 95% interval, in percent of the first mean; NAN if the runs are too few. */
struct change {
	double percent, low, high;
	bool conclusive;	/* the interval excludes 0 */
};

void stats_add(struct stats *stats, double value);
double stats_mean(const struct stats *stats);
double stats_deviation(const struct stats *stats);
double student_t95(double freedom);
struct change stats_change(const struct stats *a, const struct stats *b);

enum outcome { SCORED, MISSING, NOT_CONVERGED, FAILED, DISTURBED, NR_OUTCOMES };

extern const struct outcome_name {
	const char *key, *label;
} outcome_names[NR_OUTCOMES];

struct scores {
	struct score {
		char test[48];
		const char *unit;
		enum outcome outcome;
		double value;
	} *items;
	size_t count;
};

struct score *scores_add(struct scores *scores, const char *test, const char *unit, double value);
bool scores_read(struct lines *lines, const regex_t *metric, struct scores *scores);

#define MAX_VARIED 2
#define MAX_VALUES 64

/* A kernel setting that --vary names, or the parameter of --param, with its values. */
struct variable {
	const char *name;
	const char *values[MAX_VALUES];
	size_t count;
	enum knob_id knob;	/* only for --vary */
	size_t stride;		/* likewise: the number of setups after which its value changes */
};

/* A setup is one value of each varied setting. Setups are numbered like the digits of a number. */
static inline const char *value_in(const struct variable *varied, size_t setup)
{
	return varied->values[setup / varied->stride % varied->count];
}

/* What the kernel did during a run, which may explain the run's score. */
enum activity_id {
	ACTIVITY_HINTS, ACTIVITY_PAGES, ACTIVITY_THP, ACTIVITY_STALL, ACTIVITY_COST, NR_ACTIVITIES
};

extern const struct activity {
	const char *key, *heading;
	const char *labels[3];		/* in /proc/vmstat; none if it takes probes to measure it */
} activities[NR_ACTIVITIES];

enum run_kind { RUN_WARMUP, RUN_SCORE, RUN_STALL };

/* Runs with the same setup and the same parameter are of one case. */
struct run {
	size_t setup;
	const char *param;
	enum run_kind kind;
	bool probed;
	bool disturbed;			/* someone else changed the probes or a varied setting */
	int status;
	double activity[NR_ACTIVITIES];	/* NAN if not measured */
	struct scores scores;
	struct snapshot window;		/* empty, except in the last probed run of each case */
};

/* One test's runs under one setup. */
struct side {
	struct stats score, activity[NR_ACTIVITIES];
	size_t runs, outcomes[NR_OUTCOMES];
};

/* One test, with one value of the parameter, under both setups of a comparison. */
struct result {
	const char *param;
	char *name;		/* the parameter's value and the test's name */
	const struct score *test;
	struct side sides[2];
	struct change change;
	const char *verdict;
	bool never_fired;	/* on neither side did the varied mechanism do anything */
};

/* Two setups that differ in one setting. */
struct comparison {
	const struct variable *varied;
	size_t setups[2];
	struct result *results;
	size_t count;
};

struct experiment {
	char *const *command;
	const char *prepare;		/* a shell command, or NULL */
	struct variable varied[MAX_VARIED];
	size_t nr_varied, nr_setups;
	struct variable param;		/* without --param, it has no name and one empty value */
	char *placeholder;		/* its {NAME}, or NULL */
	regex_t *metric;		/* or NULL */
	bool probed;			/* the scored runs have probes on */
	u64 warmup_rounds, scored_rounds;
	struct snapshot machine;
	char *no_module;		/* why the module cannot be used; NULL if it can */

	struct progress progress;
	struct run *runs;
	size_t nr_runs;
	bool failed, interrupted;
	struct error *error;		/* ends the experiment */

	struct comparison *comparisons;
	size_t nr_comparisons;
};

void ab_run(struct experiment *ab);
void ab_compare(struct experiment *ab);
void ab_print_text(const struct output *out, const struct experiment *ab);
void ab_print_json(const struct output *out, const struct experiment *ab);

int cmd_diff(const struct options *options);

#endif
