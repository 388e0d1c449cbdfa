/* SPDX-License-Identifier: GPL-2.0 */
/* Conclusions in plain sentences, each with its evidence. */
#ifndef NC_FINDINGS_FINDINGS_H
#define NC_FINDINGS_FINDINGS_H

#include "core/model/ledger.h"
#include "core/model/summary.h"

#define MAX_FINDINGS 40

struct findings {
	struct finding_row items[MAX_FINDINGS];
	size_t count;
};

void findings_add(struct findings *findings, const char *id, char *text);
void findings_judge(struct findings *findings, const struct snapshot *window,
		    const struct summary *summary, const struct ledger *ledger);

#endif
