/* SPDX-License-Identifier: GPL-2.0 */
/* The experiments of numacost ab. */
#ifndef NC_COMPARE_AB_H
#define NC_COMPARE_AB_H

#include "core/collect/system.h"
#include "evidence/stats.h"
#include "knobs/knobs.h"
#include "nodes/nodes.h"
#include "runs/runs.h"

#define MAX_VARIED 2
#define MAX_VALUES 64

/* A kernel setting that --vary names, or the parameter of --param, with its values. */
struct variable {
	const char *name;
	const char *values[MAX_VALUES];
	size_t count;
	struct knob knob;	/* only for --vary */
	size_t stride;		/* likewise: the number of setups after which its value changes */
};

/* A setup is one value of each varied setting. Setups are numbered like the digits of a number. */
static inline const char *value_in(const struct variable *varied, size_t setup)
{
	return varied->values[setup / varied->stride % varied->count];
}

static inline bool varies_thp(const struct variable *varied)
{
	return same(varied->knob.path, PATH_THP "/enabled");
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

#endif
