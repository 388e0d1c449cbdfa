// SPDX-License-Identifier: GPL-2.0
/* The file on single events: the slow ones, and the faults that have not ended. */
#include "debugfs/files.h"
#include "probes/probe.h"
#include "sinks/slow.h"
#include "sinks/slowest.h"

static void nc_put_story(struct seq_file *file, u64 seq, const struct nc_story *story)
{
	seq_printf(file, "slow end_ns=%llu seq=%llu", story->end_ns, seq);
	seq_printf(file, " latency_ns=%llu kind=%s detail=%s pid=%d tid=%d", story->latency_ns,
		   story->kind, story->detail, story->pid, story->tid);
	nc_put_text(file, "comm", story->comm, sizeof(story->comm) - 1);
	seq_printf(file, " cpu=%d node=%u src=%d dst=%d pages=%u", story->cpu, story->node,
		   story->src, story->dst, story->pages);
	if (story->origin == NC_FAULT || story->origin == NC_GUEST_FAULT)
		seq_printf(file, " address=%lu fault_kind=%s mapping=%s", story->address,
			   story->fault_kind, story->mapping);
	if (*story->file)
		nc_put_text(file, "file", story->file, sizeof(story->file));
	nc_put_holder(file, &story->holder);
	nc_put_causes(file, story->causes);
	seq_putc(file, '\n');
}

/* The latest events, and among and before them the slowest. */
static void nc_put_slow_events(struct seq_file *file)
{
	unsigned int nr_kept;
	const struct nc_kept *kept = nc_slowest_begin(&nr_kept), *end = kept + nr_kept;
	u64 count = nc_slow_count(), seq = count - min_t(u64, count, NC_SLOW_EVENTS) + 1;
	struct nc_story story;

	seq_printf(file, "slow_total count=%llu\n", count);
	for (; kept < end && kept->seq < seq; kept++)
		nc_put_story(file, kept->seq, &kept->story);
	for (; seq <= count; seq++) {
		if (kept < end && kept->seq == seq)
			nc_put_story(file, seq, &kept++->story);
		else if (nc_slow_read(seq, &story))
			nc_put_story(file, seq, &story);
	}
	nc_slowest_end();
}

static void nc_put_open_faults(struct seq_file *file, const struct nc_open_faults *open)
{
	const struct nc_open_fault *fault;

	seq_printf(file, "open_total count=%llu total_ns=%llu\n", open->count, open->total_ns);
	for (fault = open->listed; fault < open->listed + NC_LISTED_OPEN && fault->open_ns; fault++) {
		seq_printf(file, "open_fault tid=%d pid=%d", fault->tid, fault->pid);
		nc_put_text(file, "comm", fault->comm, sizeof(fault->comm) - 1);
		seq_printf(file, " open_ns=%llu address=%lu cause=%s\n", fault->open_ns,
			   fault->address, nc_cause_names[fault->cause]);
	}
}

void nc_show_slow(struct seq_file *file, struct nc_scratch *scratch)
{
	nc_put_slow_events(file);
	mutex_lock(&nc_control_lock);
	if (nc_find_open_faults(&scratch->open, READ_ONCE(nc_slow_ns)))
		nc_put_open_faults(file, &scratch->open);
	mutex_unlock(&nc_control_lock);
}
