/* SPDX-License-Identifier: GPL-2.0 */
/* A run of a command: how it ended, how long it took, and the scores that it printed. */
#ifndef NC_RUNS_RUNS_H
#define NC_RUNS_RUNS_H

#include <regex.h>

#include "core/base/child.h"
#include "core/cmd/options.h"
#include "lines/lines.h"

/* All but the command have their values once it has ended. A score's value is a decimal. */
#define FIELDS_run(F)										\
	F(VALUE, PATH, command) F(VALUE, U64, ended) F(VALUE, U64, status) F(VALUE, U64, wall_ns)	\
	F(VALUE, U64, interrupted, .sparse = true)
#define FIELDS_score(F)								\
	F(KEY, U64, id, .internal = true) F(VALUE, LINE, test) F(VALUE, WORD, unit)	\
	F(VALUE, WORD, outcome) F(VALUE, WORD, value)
#define FIELDS_setting(F) F(KEY, U64, id, .internal = true) F(VALUE, LINE, name) F(VALUE, WORD, value)
#define RUNS_TABLES(T) T(run, STATE) T(score, STATE) T(setting, STATE)

RUNS_TABLES(DECLARE_TABLE)

#define WALL_TIME "wall time"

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

/* What --metric gives: REGEX, or NAME=REGEX. An expression may well start with "ops=" itself. */
struct metrics {
	struct metric {
		char name[32];
		regex_t whole, rest;
		bool has_rest;	/* the part after NAME= says where its number is, and so can serve */
	} *items;
	size_t count;
};

extern struct metrics chosen_metrics;

__must_check struct error *metrics_add(struct metrics *metrics, const char *text);
void metrics_free(struct metrics *metrics);
struct score *scores_add(struct scores *scores, const char *test, const char *unit, double value);
bool scores_read(struct lines *lines, const struct metrics *metrics, struct scores *scores);

/* A command that is being recorded. Its output passes through, and a copy is kept for the scores. */
struct job {
	struct child child;
	struct run_row row;
	u64 start_ns;
	struct stream {
		int from, to;
		char chunk[PIPE_BUF];	/* a pipe that is ready takes so much without a wait */
		size_t size, done;
	} streams[2];		/* its output and its errors */
	int signals, copy;
};

bool job_start(struct job *job, char *const *command, int out);
bool job_wait(struct job *job, u64 deadline_ns);
__must_check struct error *job_describe(struct job *job, struct snapshot *window);
char *command_text(char *const *command);

/* NAN if it has none. */
static inline double score_value(const struct score_row *score)
{
	return *score->value ? strtod(score->value, NULL) : NAN;
}

#endif
