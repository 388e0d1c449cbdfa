// SPDX-License-Identifier: GPL-2.0
/* The file on single events: the slow ones, and the faults that have not ended. */
#include "core/debugfs/files.h"
#include "core/stats/slow.h"

static void nc_put_event(struct seq_file *file, u64 seq, const struct nc_detail *detail)
{
	seq_printf(file, "slow end_ns=%llu seq=%llu", detail->end_ns, seq);
	seq_printf(file, " latency_ns=%llu kind=%s detail=%s pid=%d tid=%d", detail->latency_ns,
		   detail->kind, detail->name, detail->pid, detail->tid);
	nc_put_text(file, "comm", detail->comm, sizeof(detail->comm) - 1);
	seq_printf(file, " cpu=%d node=%u src=%d dst=%d pages=%u cgroup_id=%llu", detail->cpu,
		   detail->node, detail->src, detail->dst, detail->pages, detail->cgroup_id);
	if (detail->type == NC_FAULT || detail->type == NC_GUEST_FAULT)
		seq_printf(file, " address=%lu fault_kind=%s mapping=%s", detail->address,
			   detail->fault_kind, detail->mapping);
	if (*detail->file)
		nc_put_text(file, "file", detail->file, sizeof(detail->file));
	nc_put_task(file, "holder_pid", detail->holder.pid, "holder_comm", detail->holder.comm);
	nc_put_sites(file, &detail->code, detail->slept_in);
	nc_put_causes(file, detail->causes);
	seq_putc(file, '\n');
	cond_resched();
}

/* The latest events, and among and before them the slowest. */
static void nc_put_slow_events(struct seq_file *file, const struct nc_ledger *ledger)
{
	unsigned int nr_kept;
	const struct nc_kept *kept = nc_slowest_begin(ledger->slowest, &nr_kept), *end = kept + nr_kept;
	u64 count = nc_slow_count(ledger->slow_log), seq = count - min_t(u64, count, NC_SLOW_EVENTS) + 1;
	struct nc_detail detail;

	seq_printf(file, "slow_total count=%llu\n", count);
	for (; kept < end && kept->seq < seq; kept++)
		nc_put_event(file, kept->seq, &kept->detail);
	for (; seq <= count; seq++) {
		if (kept < end && kept->seq == seq)
			nc_put_event(file, seq, &kept++->detail);
		else if (nc_slow_read(ledger->slow_log, seq, &detail))
			nc_put_event(file, seq, &detail);
	}
	nc_slowest_end(ledger->slowest);
}

static void nc_show_slow(struct seq_file *file, struct nc_scratch *scratch)
{
	nc_put_slow_events(file, scratch->ledger);
	nc_put_open_faults(file, scratch->ledger);
}

const struct nc_file nc_slow_file = { "slow", SZ_512K, nc_show_slow, .scoped = true };
