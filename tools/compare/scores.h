/* SPDX-License-Identifier: GPL-2.0 */
/* A benchmark's scores, as read from what it printed. */
#ifndef NC_COMPARE_SCORES_H
#define NC_COMPARE_SCORES_H

#include <regex.h>

#include "lines/lines.h"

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

#endif
