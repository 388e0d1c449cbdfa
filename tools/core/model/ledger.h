/* SPDX-License-Identifier: GPL-2.0 */
/* Costs by cgroup. They are entered sample by sample, and so outlast the processes' rows. */
#ifndef NC_MODEL_LEDGER_H
#define NC_MODEL_LEDGER_H

#include "core/model/snapshot.h"

/* Of a row with costs. A process that only calls move_pages() has no stall, yet matters. */
#define MOVE_WEIGHT(row) (MAX((row)->stall_ns, (row)->migrate_ns) + (row)->wait_ns)
/* The same, with all faults and throttling. */
#define WEIGHT(row) (MAX(MOVE_WEIGHT(row), (row)->fault_ns + (row)->scan_ns) + (row)->throttle_ns)

/* With its id and a bracket, the last part of the path of a cgroup that no reader saw in time. */
#define REMOVED "(removed "

/* All cgroups of one path: a service gets a new one each time that it starts. */
struct account {
	const char *path;
	struct account *into;	/* where it has been folded to, if it has */
	u64 id;			/* of the latest cgroup */
	u64 stall_ns, cost_ns;	/* of all its processes; the rest is of those selected */
	struct process_total_row cost;
	unsigned int processes;
	unsigned int folded;	/* the cgroups below it whose costs it holds */
	bool charged;		/* itself, and not only by folding */
	bool marked;
};

/* All zeroes is an empty one. */
struct ledger {
	struct account **accounts;
	size_t count;
	void *by_path;		/* a tsearch() tree */
	struct ledger_name {
		u64 id;
		struct account *account;
	} *names;		/* sorted */
	size_t nr_names;
	u64 folded;		/* how many accounts have been, in all */
};

void ledger_name(struct ledger *ledger, const struct cgroup_row *cgroup);
struct account *ledger_account(struct ledger *ledger, u64 id);
const char *ledger_path(const struct ledger *ledger, u64 id);
void ledger_bound(struct ledger *ledger, const char *keep);
void ledger_finish(struct ledger *ledger, const char *keep);
void ledger_free(struct ledger *ledger);
bool path_is_below(const char *path, const char *root, bool *is_root);

static inline bool path_is_removed(const char *path)
{
	return *path == '/' && starts(strrchr(path, '/') + 1, REMOVED);
}

static inline bool account_is_shown(const struct account *account)
{
	return !account->into && (account->charged || account->folded);
}

#endif
