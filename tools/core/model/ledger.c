// SPDX-License-Identifier: GPL-2.0
/* Finds accounts, and folds the light ones into their parents when there are too many. */
#include <search.h>

#include "core/model/ledger.h"

#define UNKNOWN "(unknown)"
/* Takes those that have no path, and so no parent. */
#define OTHERS "(other cgroups)"
/* An account takes some 200 bytes while it is kept, and 2 KiB in a JSON document. */
#define MAX_KEPT 250000
#define MAX_SHOWN 4096

static int by_path(const void *a, const void *b)
{
	return strcmp(((const struct account *)a)->path, ((const struct account *)b)->path);
}

static struct account *account_at(struct ledger *ledger, const char *path)
{
	struct account **found = tfind(&(struct account) { path }, &ledger->by_path, by_path);
	struct account *account;

	if (found)
		return *found;
	account = must(calloc(1, sizeof(*account) + strlen(path) + 1));
	account->path = memcpy(account + 1, path, strlen(path));
	must(tsearch(account, &ledger->by_path, by_path));
	/* NOLINTNEXTLINE(bugprone-sizeof-expression) */
	*push(ledger->accounts, ledger->count) = account;
	return account;
}

/* True if @id is there; either way *index is where it belongs. */
static bool search(const struct ledger *ledger, u64 id, size_t *index)
{
	size_t end = ledger->nr_names;

	for (*index = 0; *index < end;) {
		size_t middle = (*index + end) / 2;

		if (ledger->names[middle].id < id)
			*index = middle + 1;
		else
			end = middle;
	}
	return *index < ledger->nr_names && ledger->names[*index].id == id;
}

void ledger_name(struct ledger *ledger, const struct cgroup_row *cgroup)
{
	size_t index;

	if (!*cgroup->path)
		return;
	if (!search(ledger, cgroup->id, &index)) {
		ledger->names = grow(ledger->names, ledger->nr_names, sizeof(*ledger->names));
		memmove(ledger->names + index + 1, ledger->names + index,
			(ledger->nr_names++ - index) * sizeof(*ledger->names));
	}
	ledger->names[index] = (struct ledger_name) { cgroup->id, account_at(ledger, cgroup->path) };
}

struct account *ledger_account(struct ledger *ledger, u64 id)
{
	size_t index;

	return search(ledger, id, &index) ? ledger->names[index].account :
					    account_at(ledger, UNKNOWN);
}

const char *ledger_path(const struct ledger *ledger, u64 id)
{
	size_t index;

	return search(ledger, id, &index) ? ledger->names[index].account->path : UNKNOWN;
}

/* Whether @path is in the subtree of @root, which is as a user typed it. */
bool path_is_below(const char *path, const char *root, bool *is_root)
{
	size_t len;

	root += strspn(root, "/");
	for (len = strlen(root); len && root[len - 1] == '/';)
		len--;
	if (*path++ != '/' || strncmp(path, root, len) != 0)
		return false;
	if (is_root)
		*is_root = !path[len];
	return !len || !path[len] || path[len] == '/';
}

/* 0 for the two that have nowhere to go. */
static size_t depth_of(const char *path)
{
	size_t depth = 0;

	if (*path != '/')
		return !same(path, OTHERS);
	for (; *path; path++)
		depth += *path == '/' && path[1];
	return depth;
}

static char *parent_of(const char *path)
{
	if (*path != '/')
		return aprintf(OTHERS);
	return aprintf("%.*s", (int)MAX(strrchr(path, '/') - path, 1), path);
}

static void fold_one(struct ledger *ledger, struct account *account)
{
	char *parent __free = parent_of(account->path);
	struct account *into = account_at(ledger, parent);

	row_add(TABLE_process_total, &into->cost, &account->cost);
	into->stall_ns += account->stall_ns;
	into->cost_ns += account->cost_ns;
	into->processes += account->processes;
	into->folded += account->folded + account->charged;
	into->marked |= account->marked;
	ledger->folded += account->charged;
	account->into = into;
}

static u64 weight_of(const struct account *account)
{
	return WEIGHT(&account->cost);
}

/*
 * Leaves at most about @count: those with more than an even share of the weight, and
 * @keep. The deepest go first, so that a parent is weighed with what it was given.
 */
static void fold(struct ledger *ledger, size_t count, const char *keep)
{
	size_t depth = 0;
	u64 total = 0;

	for (size_t i = 0; i < ledger->count; i++) {
		total += weight_of(ledger->accounts[i]);
		depth = MAX(depth, depth_of(ledger->accounts[i]->path));
	}
	for (; depth; depth--) {
		for (size_t i = 0; i < ledger->count; i++) {
			struct account *account = ledger->accounts[i];
			bool kept = false;

			if (account->into || weight_of(account) > total / count ||
			    depth_of(account->path) != depth)
				continue;
			if (!keep || !path_is_below(account->path, keep, &kept) || !kept)
				fold_one(ledger, account);
		}
	}
}

/* Between samples. A cgroup that is folded here has its parent's path from now on. */
void ledger_bound(struct ledger *ledger, const char *keep)
{
	size_t kept = 0;

	if (ledger->count <= MAX_KEPT)
		return;
	fold(ledger, MAX_KEPT / 8, keep);
	for_each(name, ledger->names, ledger->nr_names)
		while (name->account->into)
			name->account = name->account->into;
	for (size_t i = 0; i < ledger->count; i++) {
		struct account *account = ledger->accounts[i];

		if (!account->into) {
			ledger->accounts[kept++] = account;
			continue;
		}
		tdelete(account, &ledger->by_path, by_path);
		free(account);
	}
	ledger->count = kept;
}

/* After the last sample. A cgroup without a name is its parent's affair, as it is to the kernel. */
void ledger_finish(struct ledger *ledger, const char *keep)
{
	bool crowded = ledger->folded;
	size_t used = 0;

	for (size_t i = 0; i < ledger->count; i++)
		if (path_is_removed(ledger->accounts[i]->path))
			fold_one(ledger, ledger->accounts[i]);
	for (size_t i = 0; i < ledger->count; i++)
		used += account_is_shown(ledger->accounts[i]) &&
			(!keep || path_is_below(ledger->accounts[i]->path, keep, NULL));
	if (used > MAX_SHOWN || crowded)
		fold(ledger, MAX_SHOWN, keep);
}

void ledger_free(struct ledger *ledger)
{
	tdestroy(ledger->by_path, free);
	free(ledger->accounts);
	free(ledger->names);
}
