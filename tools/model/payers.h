/* SPDX-License-Identifier: GPL-2.0 */
/* Who pays: a window's processes or cgroups, selected and sorted. */
#ifndef NC_MODEL_PAYERS_H
#define NC_MODEL_PAYERS_H

#include "model/snapshot.h"

struct sort_key {
	const char *name;
	size_t offset;
	int direction;
	char letter;		/* in top */
};

/* Ends with an empty one. */
extern const struct sort_key sort_keys[];

struct selection {
	bool by_cgroup;
	const struct sort_key *sort;	/* NULL for the first */
	u64 pid;		/* 0 for any */
	const char *cgroup;	/* with its subtree; NULL for any */
	u64 reaper;		/* marks this process's descendants */
};

struct payer {
	struct process_row row;
	const char *cgroup;	/* lasts as long as the window */
	u64 processes;		/* 0 in "other" */
	bool marked;
};

struct payer *payers_list(const struct snapshot *window, const struct selection *selection,
			  size_t limit);
const char *cgroup_path(const struct snapshot *window, u64 id);

static inline struct payer *payer_next(struct payer *payer)
{
	return payer->processes ? payer + 1 : NULL;
}

/* A process that only calls move_pages() has no stall, yet belongs high in a list. */
static inline u64 process_weight(const struct process_row *row)
{
	return MAX(row->stall_ns, row->migrate_ns) + row->wait_ns;
}

#endif
