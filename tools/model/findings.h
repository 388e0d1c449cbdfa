/* SPDX-License-Identifier: GPL-2.0 */
/* Conclusions in plain sentences, each with its evidence and a next step. */
#ifndef NC_MODEL_FINDINGS_H
#define NC_MODEL_FINDINGS_H

#include "model/summary.h"

#define MAX_FINDINGS 16

struct finding {
	const char *id;
	char text[640];		/* may hold users' text, unescaped */
};

struct findings {
	struct finding items[MAX_FINDINGS];
	size_t count;
};

void findings_add(struct findings *findings, const char *id, const char *text);
void findings_judge(struct findings *findings, const struct snapshot *window,
		    const struct summary *summary);
const char *finding_balancing_off(const struct snapshot *window, const struct summary *summary);
const char *finding_balancing_not_built(const struct snapshot *window,
					const struct summary *summary);

#endif
