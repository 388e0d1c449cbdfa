/* SPDX-License-Identifier: GPL-2.0 */
/* Who pays: a window's processes or cgroups, selected and sorted. */
#ifndef NC_MODEL_PAYERS_H
#define NC_MODEL_PAYERS_H

#include "model/snapshot.h"

struct selection {
	bool by_cgroup;
	const char *sort;	/* NULL for the stall */
	u64 pid;		/* 0 for any */
	const char *cgroup;	/* with its subtree; NULL for any */
	u64 reaper;		/* marks this process's descendants */
	size_t limit;		/* 0 for none */
};

struct payer {
	struct process_row row;
	const char *cgroup;	/* lasts as long as the window */
	u64 processes;
	bool marked;
};

/* The items and "other" add up to the machine's totals. */
struct payers {
	struct payer *items;
	size_t count;
	struct payer other;
};

bool payers_can_sort(const char *key);
void payers_list(struct payers *payers, const struct snapshot *window,
		 const struct selection *selection);
const char *cgroup_path(const struct snapshot *window, u64 id);

/* A process that only calls move_pages() has no stall, yet belongs high in a list. */
static inline u64 process_weight(const struct process_row *row)
{
	return MAX(row->stall_ns, row->migrate_ns) + row->wait_ns;
}

#endif
