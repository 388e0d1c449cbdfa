// SPDX-License-Identifier: GPL-2.0
/* Creates the files, from a table, and the handles that hold probes on. */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "core/debugfs/files.h"
#include "core/probes/control.h"
#include "version.h"

static const struct nc_file *const nc_core_files[] = {
	&nc_info_file, &nc_faults_file, &nc_hints_file, &nc_migrations_file, &nc_processes_file,
	&nc_slow_file, &nc_health_file, &nc_vmstat_file, &nc_summary_file,
};

static struct dentry *nc_root;

/* All that were added, and NULL. */
static const struct nc_file *nc_topics[16];

/* Prints @only that file, or with NULL the lines of all that a scope has. */
int nc_show_ledger(struct seq_file *file, const struct nc_ledger *ledger, const struct nc_file *only)
{
	struct nc_scratch *scratch = kzalloc(sizeof(*scratch), GFP_KERNEL);
	const struct nc_file **topic;

	if (!scratch)
		return -ENOMEM;
	scratch->ledger = ledger;
	nc_sum_totals(ledger, &scratch->totals);
	if (!only || !only->for_people)
		seq_printf(file, "numacost format=%d\n", NC_FORMAT);
	for (topic = nc_topics; READ_ONCE(*topic); topic++)
		if (only ? *topic == only : (*topic)->scoped)
			(*topic)->show(file, scratch);
	kfree(scratch);
	return 0;
}

static int nc_topic_show(struct seq_file *file, void *unused)
{
	return nc_show_ledger(file, &nc_machine, file->private);
}

static int nc_topic_open(struct inode *inode, struct file *file)
{
	struct nc_file *topic = inode->i_private;

	return single_open_size(file, nc_topic_show, topic, topic->size);
}

static const struct file_operations nc_topic_fops = {
	.owner = THIS_MODULE,
	.open = nc_topic_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = single_release,
};

static int nc_hold_open(struct inode *inode, struct file *file)
{
	const struct nc_group_name *group = inode->i_private;

	nc_control_hold(group->mask, 1);
	return 0;
}

/* The kernel closes the file however its reader dies. */
static int nc_hold_release(struct inode *inode, struct file *file)
{
	const struct nc_group_name *group = inode->i_private;

	nc_control_hold(group->mask, -1);
	return 0;
}

static ssize_t nc_hold_read(struct file *file, char __user *buffer, size_t size, loff_t *offset)
{
	return 0;
}

static const struct file_operations nc_hold_fops = {
	.owner = THIS_MODULE,
	.open = nc_hold_open,
	.read = nc_hold_read,
	.release = nc_hold_release,
};

/* Before 5.0, debugfs gave NULL for any error. */
static int nc_error_of(const struct dentry *dentry)
{
	return dentry ? PTR_ERR_OR_ZERO(dentry) : -ENOMEM;
}

int nc_debugfs_create(const char *name, const struct file_operations *fops, const void *data)
{
	return nc_error_of(debugfs_create_file(name, 0444, nc_root, (void *)data, fops));
}

int nc_debugfs_add(const struct nc_file *topic)
{
	unsigned int i = 0;

	while (nc_topics[i])
		i++;
	if (WARN_ON_ONCE(i == ARRAY_SIZE(nc_topics) - 1))
		return -ENOSPC;
	WRITE_ONCE(nc_topics[i], topic);
	return nc_debugfs_create(topic->name, &nc_topic_fops, topic);
}

/*
 * debugfs is the only output, so unlike most users we cannot do without it. Under lockdown,
 * RHEL opens only files whose mode is exactly 0444; so it is the folder that keeps others out.
 */
int nc_debugfs_init(void)
{
	const struct nc_group_name *group;
	struct dentry *hold;
	unsigned int i;
	int err;

	nc_root = debugfs_create_dir(KBUILD_MODNAME, NULL);
	if (!nc_error_of(nc_root))
		d_inode(nc_root)->i_mode &= ~0077;
	hold = nc_error_of(nc_root) ? nc_root : debugfs_create_dir("hold", nc_root);
	err = nc_error_of(hold);
	for (group = nc_group_names; !err && group->name; group++)
		err = nc_error_of(debugfs_create_file(group->name, 0444, hold, (void *)group,
						      &nc_hold_fops));
	/* A scope prints its lines in this order, and the processes are to come after all counts. */
	err = err ?: nc_subjects_ask(add_files);
	for (i = 0; !err && i < ARRAY_SIZE(nc_core_files); i++)
		err = nc_debugfs_add(nc_core_files[i]);
	if (err)
		pr_err("cannot create the files in debugfs: error %d\n", err);
	return err;
}

void nc_debugfs_exit(void)
{
	debugfs_remove_recursive(nc_root);
}
