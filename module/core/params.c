// SPDX-License-Identifier: GPL-2.0
/* The module's parameters. They are its only controls: lockdown forbids debugfs writes. */
#include "core/params.h"
#include "core/probes/control.h"
#include "core/probes/threads.h"
#include "core/stats/processes.h"
#include "core/stats/slow.h"

static int nc_set_range(const char *text, const struct kernel_param *param)
{
	const struct nc_range *range = param->arg;
	unsigned int value;

	if (kstrtouint(text, 10, &value) || value < range->min || value > range->max) {
		pr_err("%s takes a number from %u to %u\n", param->name, range->min, range->max);
		return -EINVAL;
	}
	WRITE_ONCE(*range->value, value);
	if (range->changed)
		range->changed();
	return 0;
}

static int nc_get_range(char *buffer, const struct kernel_param *param)
{
	const struct nc_range *range = param->arg;

	return sprintf(buffer, "%u\n", READ_ONCE(*range->value));
}

const struct kernel_param_ops nc_range_ops = { .set = nc_set_range, .get = nc_get_range };

NC_RANGE_PARAM(slow_us, 1, NC_MAX_SLOW_US, 0644, "log events that take this long (1000)",
	       nc_slow_changed);
NC_RANGE_PARAM(max_tasks, 64, 1 << 20, 0444, "threads that can be in events at once (128 per CPU, 8192 or more)");
NC_RANGE_PARAM(max_processes, 8, 1 << 16, 0444, "rows in the process table (1024)");

static int nc_find_groups(const char *name, size_t len)
{
	const struct nc_group_name *group;

	for (group = nc_group_names; group->name; group++)
		if (strlen(group->name) == len && !memcmp(group->name, name, len))
			return group->mask;
	pr_err("probes: no group is called '%*pE'\n", (int)min_t(size_t, len, 32), name);
	return -EINVAL;
}

static int nc_set_probes(const char *text, const struct kernel_param *param)
{
	unsigned int mask = 0;

	do {
		size_t len = strcspn(text, ",");
		bool newline = len && !text[len] && text[len - 1] == '\n';
		int groups = nc_find_groups(text, len - newline);

		if (groups < 0)
			return groups;
		mask |= groups;
		text += len;
	} while (*text++);

	nc_control_select(mask);
	return 0;
}

static int nc_get_probes(char *buffer, const struct kernel_param *param)
{
	char names[NC_GROUPS_TEXT];

	return sprintf(buffer, "%s\n", nc_groups_text(READ_ONCE(nc_control.selected), names));
}

static const struct kernel_param_ops nc_probes_ops = { .set = nc_set_probes, .get = nc_get_probes };

module_param_cb(probes, &nc_probes_ops, NULL, 0644);
MODULE_PARM_DESC(probes,
		 "default, all, none, or some of faults,hints,migrations,scanner,tasks,phases,causes,fates");

static const char *const nc_entries_names[] = {
	[NC_BY_BEST] = "auto", [NC_BY_FTRACE] = "ftrace", [NC_BY_KPROBES] = "kprobes",
};

static int nc_set_hooks(const char *text, const struct kernel_param *param)
{
	int index = match_string(nc_entries_names, ARRAY_SIZE(nc_entries_names), text);

	if (index < 0) {
		pr_err("hooks takes auto, ftrace or kprobes\n");
		return -EINVAL;
	}
	nc_entries = index;
	return 0;
}

static int nc_get_hooks(char *buffer, const struct kernel_param *param)
{
	return sprintf(buffer, "%s\n", nc_entries_names[nc_entries]);
}

static const struct kernel_param_ops nc_hooks_ops = { .set = nc_set_hooks, .get = nc_get_hooks };

module_param_cb(hooks, &nc_hooks_ops, NULL, 0444);
MODULE_PARM_DESC(hooks, "how functions are hooked: ftrace, kprobes, or the cheaper of them (auto)");

/* The module ignores it. It tells readers that the last of them is to unload the module. */
static bool nc_transient;
module_param_named(transient, nc_transient, bool, 0644);
MODULE_PARM_DESC(transient, "set by a reader that loads the module only for its own use (N)");
