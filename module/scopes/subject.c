// SPDX-License-Identifier: GPL-2.0
/*
 * A scope lasts while its reader has the file "scope" open, and so ends however that dies. Its
 * members come through a parameter, as lockdown forbids writes to debugfs.
 */
#include <linux/module.h>
#include <linux/slab.h>

#include "core/debugfs/files.h"
#include "core/stats/emit.h"
#include "scopes/scope.h"

/* Protects nc_scopes[] from other writers, and the members. No probe takes it. */
static DEFINE_MUTEX(nc_scopes_lock);

static int nc_scope_show(struct seq_file *file, void *unused)
{
	const struct nc_scope *scope = file->private;

	return nc_show_ledger(file, &scope->ledger, NULL);
}

/* The bits go round, as a migration that is under way may still have that of an ended scope. */
static int nc_scope_publish(struct nc_scope *scope)
{
	static unsigned int next;
	unsigned int tries, i;

	mutex_lock(&nc_scopes_lock);
	for (tries = 0; tries < NC_SCOPES && !scope->ledger.bit; tries++) {
		i = next++ % NC_SCOPES;
		if (nc_scopes[i])
			continue;
		scope->ledger.bit = BIT(i);
		/* Pairs with the acquire in each probe that looks for scopes. */
		smp_store_release(&nc_scopes[i], &scope->ledger);
		static_branch_inc(&nc_scopes_key);
	}
	mutex_unlock(&nc_scopes_lock);
	return scope->ledger.bit ? 0 : -EBUSY;
}

/* Probes have preemption off, so after a grace period none is left in the ledger. */
static void nc_scope_end(struct nc_scope *scope)
{
	if (scope->ledger.bit) {
		mutex_lock(&nc_scopes_lock);
		WRITE_ONCE(nc_scopes[__ffs(scope->ledger.bit)], NULL);
		nc_scope_set_members(scope, &(struct nc_members) {});
		static_branch_dec(&nc_scopes_key);
		mutex_unlock(&nc_scopes_lock);
		synchronize_rcu();
	}
	nc_tables_free(&scope->tables);
	kfree(scope);
}

static int nc_scope_open(struct inode *inode, struct file *file)
{
	struct nc_scope *scope = kzalloc(sizeof(*scope), GFP_KERNEL);
	int err;

	if (!scope)
		return -ENOMEM;
	scope->ledger.tables = &scope->tables;
	scope->opened_ns = ktime_get_ns();
	scope->reader = current->tgid;
	err = nc_ledger_alloc(&scope->ledger) ?: nc_scope_publish(scope) ?:
	      single_open_size(file, nc_scope_show, scope, SZ_512K);
	if (err)
		nc_scope_end(scope);
	return err;
}

static int nc_scope_release(struct inode *inode, struct file *file)
{
	nc_scope_end(((struct seq_file *)file->private_data)->private);
	return single_release(inode, file);
}

static const struct file_operations nc_scope_fops = {
	.owner = THIS_MODULE,
	.open = nc_scope_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = nc_scope_release,
};

int nc_scopes_add_files(void)
{
	return nc_debugfs_create("scope", &nc_scope_fops, NULL);
}

/* @pid is of any of its threads, in the writer's namespace. */
static int nc_find_process(struct nc_members *members, pid_t pid)
{
	const struct task_struct *task;

	rcu_read_lock();
	task = pid_task(find_vpid(pid), PIDTYPE_PID);
	if (task) {
		members->pid = task->tgid;
		members->start_ns = READ_ONCE(task->group_leader)->start_time;
	}
	rcu_read_unlock();
	return task ? 0 : -ESRCH;
}

/* Sets one condition, and leaves the others as they are. */
static int nc_parse_members(struct nc_members *members, const char *text)
{
	u64 ids[NC_SCOPE_CGROUPS] = {};
	int pid;

	if (!strncmp(text, "pid=", 4) && !kstrtoint(text + 4, 10, &pid))
		return nc_find_process(members, pid);
	if (sysfs_streq(text, "descendants"))
		members->ancestor = current->tgid;
	else if (sscanf(text, "cgroup=%llu,%llu,%llu,%llu", ids, ids + 1, ids + 2, ids + 3) > 0)
		memcpy(members->cgroup_ids, ids, sizeof(ids));
	else
		return -EINVAL;
	return 0;
}

/* It is for the scope that the writing process has opened last. */
static int nc_set_scope(const char *text, const struct kernel_param *param)
{
	struct nc_scope *scope, *newest = NULL;
	struct nc_members members;
	int i, err = -EBADF;

	if (!*skip_spaces(text))
		return 0;
	mutex_lock(&nc_scopes_lock);
	for (i = 0; i < NC_SCOPES; i++) {
		scope = nc_scopes[i] ? nc_scope_of(nc_scopes[i]) : NULL;
		if (scope && scope->reader == current->tgid &&
		    (!newest || scope->opened_ns > newest->opened_ns))
			newest = scope;
	}
	if (newest) {
		members = newest->members;
		err = nc_parse_members(&members, text);
		nc_scope_set_members(newest, &members);
	}
	mutex_unlock(&nc_scopes_lock);
	return err;
}

/* It has no value of its own, but a script may save all parameters, and write them back. */
static int nc_get_scope(char *buffer, const struct kernel_param *param)
{
	return sprintf(buffer, "\n");
}

static const struct kernel_param_ops nc_scope_ops = { .set = nc_set_scope, .get = nc_get_scope };

module_param_cb(scope, &nc_scope_ops, NULL, 0644);
MODULE_PARM_DESC(scope, "who is in the writer's scope: pid=PID, cgroup=ID[,ID...] or descendants");
