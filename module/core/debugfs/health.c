// SPDX-License-Identifier: GPL-2.0
/* The files on the module itself: its settings, its probes, and how true its counts are. */
#include "core/debugfs/files.h"
#include "core/probes/control.h"
#include "core/probes/threads.h"
#include "core/probes/vmstat.h"
#include "core/stats/processes.h"
#include "core/stats/slow.h"
#include "core/tables.h"
#include "version.h"

static const char *const nc_loss_names[] = { NC_LOSS_LIST(NC_NAME) };
static const char *const nc_state_names[] = { "off", "attached", "unavailable" };

static void nc_show_info(struct seq_file *file, struct nc_scratch *scratch)
{
	char groups[NC_GROUPS_TEXT];

	mutex_lock(&nc_control_lock);
	seq_printf(file, "module version=%s loaded_ns=%llu switches=%llu probes=%s", NC_VERSION,
		   nc_control.loaded_ns, nc_control.nr_changes,
		   nc_groups_text(nc_control.groups, groups));
	seq_printf(file, " slow_us=%u max_tasks=%u max_processes=%u table_bytes=%zu",
		   READ_ONCE(nc_slow_us), nc_max_tasks, nc_max_processes, nc_tables.bytes);
	nc_subjects_call(put_info, file);
	seq_printf(file, "\nclock now_ns=%llu\n", ktime_get_ns());
	mutex_unlock(&nc_control_lock);
}

static void nc_put_probe(struct seq_file *file, const struct nc_probe *probe)
{
	const struct nc_hook *hook = &probe->hook;
	const char *why = probe->state == NC_UNAVAILABLE ? hook->failure : NULL;

	if (probe->state == NC_ATTACHED)
		why = nc_probe_silence(probe);
	seq_printf(file, "probe name=%s state=%s hook=%s", probe->name,
		   nc_state_names[why ? NC_UNAVAILABLE : probe->state], nc_hook_source_name(hook));
	nc_put_text(file, "symbol", hook->symbol, SIZE_MAX);
	seq_printf(file, " fired=%d", READ_ONCE(hook->fired));
	if (why)
		nc_put_text(file, "why", why, sizeof(hook->failure));
	seq_putc(file, '\n');
}

static void nc_show_health(struct seq_file *file, struct nc_scratch *scratch)
{
	struct nc_probe *probe;
	unsigned int i;
	u64 missed[2] = {}, entries_missed = 0;

	mutex_lock(&nc_control_lock);
	nc_vmstat_advance(false);
	nc_for_each_probe(probe) {
		nc_put_probe(file, probe);
		if (probe->hook.type == NC_RETURN)
			missed[probe->groups == NC_GROUP_CAUSES] += nc_hook_missed(&probe->hook);
		else
			entries_missed += nc_hook_missed(&probe->hook);
	}
	for (i = 0; i < NC_UNKNOWN; i++)
		seq_printf(file, "cause name=%s told=%d\n", nc_cause_names[i],
			   nc_cause_map.causes[i] == i);
	seq_printf(file, "kinds told=%d\n", nc_kinds_are_known());
	nc_subjects_call(show_health, file);
	mutex_unlock(&nc_control_lock);

	for (i = 0; i < NC_LOSSES; i++)
		seq_printf(file, "lost kind=%s count=%llu\n", nc_loss_names[i],
			   scratch->totals.lost[i]);
	seq_printf(file, "lost kind=scan_missed count=%llu\n", missed[false]);
	seq_printf(file, "lost kind=notifier_missed count=%llu\n", missed[true]);
	seq_printf(file, "lost kind=kprobe_missed count=%llu\n", entries_missed);
	seq_printf(file, "lost kind=cpu_gap count=%llu\n", nc_hooks_cpu_gaps());
}

static void nc_show_vmstat(struct seq_file *file, struct nc_scratch *scratch)
{
	const struct nc_vmstat *counter;

	mutex_lock(&nc_control_lock);
	nc_vmstat_advance(false);
	list_for_each_entry(counter, &nc_vmstats, list)
		seq_printf(file, "vmstat name=%s events=%llu unsure=%llu\n", counter->name,
			   counter->events, counter->unsure);
	mutex_unlock(&nc_control_lock);
}

const struct nc_file nc_info_file = { "info", SZ_4K, nc_show_info };
const struct nc_file nc_health_file = { "health", SZ_16K, nc_show_health };
const struct nc_file nc_vmstat_file = { "vmstat", SZ_4K, nc_show_vmstat };
