/* SPDX-License-Identifier: GPL-2.0 */
/* Who pays: a window's processes or cgroups, selected and sorted. */
#ifndef NC_MODEL_PAYERS_H
#define NC_MODEL_PAYERS_H

#include "core/model/ledger.h"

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

struct selection {
	bool by_cgroup;
	bool sorted;		/* by the user's choice */
	const struct sort_key *sort;	/* NULL for the first */
	u64 pid;		/* 0 for any */
	const char *cgroup;	/* with its subtree; NULL for any */
	u64 reaper;		/* marks this process's descendants */
};

struct payer {
	struct process_row row;
	const char *cgroup;	/* lasts as long as the ledger */
	u64 processes, folded;
	bool marked, other;
};

/* Who paid in a series of windows. All zeroes is a valid one. */
struct payers {
	struct ledger ledger;
	u64 highest_id;		/* of a process so far */
	u64 dropped_id;		/* that, when rows were last dropped */
	u64 dropped;		/* how many rows have been */
};

void payers_add(struct payers *payers, struct snapshot *sum, const struct snapshot *window,
		const struct selection *selection);
void payers_finish(struct payers *payers, struct snapshot *sum, const struct selection *selection);
struct payer *payers_list(const struct payers *payers, const struct snapshot *sum,
			  const struct selection *selection, size_t limit);

static inline struct payer *payer_next(struct payer *payer)
{
	return payer->other ? NULL : payer + 1;
}

#endif
