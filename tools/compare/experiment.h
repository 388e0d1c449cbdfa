/* SPDX-License-Identifier: GPL-2.0 */
/* An A/B experiment: its plan, its runs, and the comparisons that follow from them. */
#ifndef NC_MODEL_EXPERIMENT_H
#define NC_MODEL_EXPERIMENT_H

#include "compare/stats.h"
#include "core/model/snapshot.h"

#define MAX_FACTORS 2
#define MAX_LEVELS 64

enum outcome { SCORED, MISSING, NOT_CONVERGED, FAILED, DISTURBED, NR_OUTCOMES };

extern const struct outcome_name {
	const char *key, *label;
} outcome_names[NR_OUTCOMES];

struct score {
	char test[48];
	const char *unit;
	enum outcome outcome;
	double value;
};

struct scores {
	struct score *items;
	size_t count;
};

/* What the kernel did during a run, which may explain its score. */
enum activity_id {
	ACTIVITY_HINTS, ACTIVITY_PAGES, ACTIVITY_THP, ACTIVITY_STALL, ACTIVITY_COST, NR_ACTIVITIES
};

extern const struct activity {
	const char *key, *heading;
	const char *counters[2];	/* of /proc/vmstat; none if it needs probes */
} activities[NR_ACTIVITIES];

enum run_kind { RUN_WARMUP, RUN_SCORE, RUN_STALL };

struct run {
	size_t setting, level;	/* which combination of knobs; which value of the sweep */
	enum run_kind kind;
	bool probed;
	bool disturbed;		/* someone else changed the probes or a knob */
	int status;
	double activity[NR_ACTIVITIES];	/* NAN if not measured */
	struct scores scores;
	struct snapshot *window;	/* of the last probed run of its case; or NULL */
};

/* A knob or the swept parameter, with its values. */
struct factor {
	const char *name;
	const char *levels[MAX_LEVELS];
	size_t count;
};

struct experiment {
	char *const *command;
	const char *prepare;	/* or NULL */
	struct factor knobs[MAX_FACTORS];
	size_t nr_knobs;
	struct factor sweep;	/* one empty level if there is none */
	bool probed, interrupted;
	char no_stall[256];	/* why the module could not be used */
	struct snapshot machine;
	struct run *runs;
	size_t nr_runs;
};

/* One test under one setting. */
struct side {
	struct sample sample;
	size_t outcomes[NR_OUTCOMES];
	struct sample activity[NR_ACTIVITIES];
};

struct result {
	const char *param;	/* the sweep's level */
	char *name;		/* that and the test's */
	const struct score *test;
	struct side sides[2];
	struct change change;
	const char *verdict;
	bool idle;		/* the varied mechanism fired on neither side */
};

/* Two settings that differ in one knob. */
struct comparison {
	size_t cursor;
	size_t knob, settings[2];
	const char *name, *levels[2];	/* of that knob */
	struct result *results;
	size_t count;
};

struct score *scores_add(struct scores *scores, const char *test, const char *unit);
size_t experiment_settings(const struct experiment *experiment);
const char *experiment_level(const struct experiment *experiment, size_t setting, size_t knob);
bool experiment_varies_thp(const struct experiment *experiment);
bool experiment_compare(const struct experiment *experiment, struct comparison *comparison);
void experiment_explain(struct experiment *experiment, struct run *run, struct snapshot *window);
void experiment_free(struct experiment *experiment);

#endif
