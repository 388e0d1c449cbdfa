/* SPDX-License-Identifier: GPL-2.0 */
/* Makes a window agree with itself, so that no part of it exceeds its whole. */
#ifndef NC_MODEL_RECONCILE_H
#define NC_MODEL_RECONCILE_H

#include "core/model/ledger.h"
#include "core/model/summary.h"
#include "core/model/timeline.h"

void reconcile_machine(struct snapshot *window);
void reconcile_payers(struct snapshot *window, struct ledger *ledger, struct timeline *timeline,
		      const struct summary *sum);

#endif
