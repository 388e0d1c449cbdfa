// SPDX-License-Identifier: GPL-2.0
/* Opens a scope in the module, and puts its counts in the place of the machine's. */
#include "core/collect/debugfs.h"
#include "core/collect/rows.h"
#include "core/collect/system.h"
#include "scope/scope.h"

#define PATH_SCOPE PATH_DEBUGFS "/numacost/scope"
#define PATH_MEMBERS PATH_MODULE "/parameters/scope"

static int file = -1;
static struct phrase cgroup_ids;
static struct lost_row renewals = { "cgroup_made_anew" };

/* Completes a @scope as the user gave it, if it exists. A thread stands for its process. */
struct error *scope_find(struct scope_row *scope)
{
	char *leader __free = process_status(scope->pid, "Tgid");

	if (scope->pid && !leader)
		return error_new("there is no process %lld", scope->pid);
	if (*scope->cgroup && !*cgroups_ids_of(scope->cgroup).s)
		return error_new("there is no cgroup %s; numacost top --by cgroup lists those that are busy",
				 scope->cgroup);
	if (leader) {
		char *comm __free = NULL;

		scope->pid = strtoll(leader, NULL, 10);
		comm = system_read(phrase("/proc/%lld/comm", scope->pid).s);
		COPY(scope->comm, comm ?: "");
	}
	return NULL;
}

static struct error *add_condition(const char *text)
{
	if (system_write(PATH_MEMBERS, text))
		return NULL;
	return error_new("cannot write %s to " PATH_MEMBERS ": %s", text, strerror(errno));
}

/* The file pins the module, so it must go before the loader's turn comes at the exit. */
static void close_scope(void)
{
	close(file);
}

static struct error *open_scope(const struct scope_row *scope)
{
	file = open(system_path(PATH_SCOPE).s, O_RDONLY | O_CLOEXEC);
	if (file < 0 && errno == EBUSY)
		return error_new("%d readers have a scope already, which is all that the module allows; end one, or record the whole machine and choose the scope in the report",
				 NC_SCOPES);
	if (file < 0)
		return error_new("cannot open " PATH_SCOPE ": %s",
				 errno == ENOENT ? "the module was built without scopes" : strerror(errno));
	atexit(close_scope);
	return (scope->pid ? add_condition(phrase("pid=%lld", scope->pid).s) : NULL) ?:
	       (scope->command ? add_condition("descendants") : NULL);
}

/*
 * A service that restarts gets a new cgroup of the same path, which counts from this sample on.
 * Meanwhile the scope has an id that nobody can get, as old kernels reuse the one that it had.
 */
static struct error *follow_cgroup(const char *path)
{
	struct phrase found = cgroups_ids_of(path), ids = *found.s ? found : phrase("%llu", ~0ULL);

	if (same(ids.s, cgroup_ids.s))
		return NULL;
	renewals.count += *cgroup_ids.s && *found.s;
	cgroup_ids = ids;
	return add_condition(phrase("cgroup=%s", ids.s).s);
}

/* vmstat knows no scopes, so what it checks stays the machine's. */
static void keep_checked_counts(struct snapshot *now)
{
	struct vmstat_checks checks;
	struct summary summary;

	reconcile_machine(now);
	summarize(&summary, now);
	vmstat_compare_all(&checks, now, &summary);
	for_each(check, checks.items, checks.count)
		for_each_row(row, now, vmstat)
			if (list_has(check->counters, row->name))
				SWAP(row->counted, check->module);
}

/* @now is a sample of the machine, and becomes one of the @scope. */
struct error *scope_read(const struct scope_row *scope, struct snapshot *now)
{
	struct error *error = file < 0 ? open_scope(scope) : NULL;

	error = error ?: *scope->cgroup ? follow_cgroup(scope->cgroup) : NULL;
	if (error)
		return error;
	keep_checked_counts(now);
	for (enum table_id id = 0; id < nr_tables; id++)
		if (schema_of(id)->presence != STATE && id != TABLE_vmstat && id != TABLE_lost)
			snapshot_clear(now, id);
	snapshot_put(now, TABLE_scope, scope);
	if (renewals.count)
		snapshot_put(now, TABLE_lost, &renewals);
	lseek(file, 0, SEEK_SET);
	return rows_read_debugfs(must(fdopen(dup(file), "r")), PATH_SCOPE, now);
}
