/* SPDX-License-Identifier: GPL-2.0 */
/* Who pays: a window's processes or cgroups, selected and sorted. */
#ifndef NC_MODEL_PAYERS_H
#define NC_MODEL_PAYERS_H

#include "core/model/report.h"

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

struct payer {
	struct process_row row;
	const char *cgroup;	/* its path, or NULL in a reader that knows no cgroups */
	u64 processes, folded;
	bool marked, other;
};

struct payer *payers_list(const struct report *report, bool by_cgroup,
			  const struct sort_key *usual_sort, size_t limit);

static inline struct payer *payer_next(struct payer *payer)
{
	return payer->other ? NULL : payer + 1;
}

#endif
