// SPDX-License-Identifier: GPL-2.0
/* The file on migrations: by reason, and by node pair. */
#include "core/debugfs/files.h"

static const char *const nc_stage_names[] = { NC_STAGE_LIST(NC_NAME) };
static const char *const nc_obstacle_names[] = { NC_OBSTACLE_LIST(NC_NAME) };

static void nc_show_reason(struct seq_file *file, struct nc_scratch *scratch, unsigned int reason)
{
	const struct nc_reason_row *row = &scratch->totals.reasons[reason];
	const struct nc_node *nodes = scratch->ledger->nodes;
	const char *name = nc_reason_names[reason];
	u64 sized[ARRAY_SIZE(nodes->calls[0])] = {};
	unsigned int i;

	for_each_node(i)
		nc_sum(sized, nodes[i].calls[reason], sizeof(sized));
	if (row->calls || row->uncounted_pages || row->others_pages) {
		seq_printf(file, "calls reason=%s count=%llu failed_pages=%llu", name, row->calls,
			   row->failed_pages);
		seq_printf(file, " thp_failed=%llu thp_split=%llu futile_ns=%llu", row->thp_failed,
			   row->thp_split, row->futile_ns);
		seq_printf(file, " unplaced_pages=%llu uncounted_pages=%llu", row->unplaced_pages,
			   row->uncounted_pages);
		seq_printf(file, " mmu_notifier_ns=%llu", row->notifier_ns);
		if (row->others_pages)
			seq_printf(file, " others_pages=%llu", row->others_pages);
		seq_printf(file, " base_count=%llu large_count=%llu mixed_count=%llu\n", sized[1],
			   sized[2], sized[3]);
	}
	for (i = 0; i < 2; i++) {
		nc_sum_moves(scratch->ledger, nc_cleared(scratch->hist), reason, i);
		if (!nc_hist_count(scratch->hist.buckets))
			continue;
		seq_printf(file, "latency reason=%s size=%s", name, nc_size_name(i));
		nc_put_hist(file, scratch->hist.buckets, scratch->hist.total_ns);
	}
}

static void nc_show_stayed(struct seq_file *file, int src, int dst, unsigned int stage, u64 *pages)
{
	unsigned int obstacle;

	pages[NC_BUSY] += pages[NC_PINNED_THP] + pages[NC_NO_HUGE_PAGE] + pages[NC_RATE_LIMIT];
	for (obstacle = 0; obstacle < ARRAY_SIZE(nc_obstacle_names); obstacle++) {
		if (!pages[obstacle])
			continue;
		seq_printf(file, "stayed src=%d dst=%d stage=%s cause=%s pages=%llu", src, dst,
			   nc_stage_names[stage], nc_obstacle_names[obstacle], pages[obstacle]);
		if (obstacle == NC_BUSY)
			seq_printf(file, " pinned_pages=%llu no_huge_pages=%llu limited_pages=%llu",
				   pages[NC_PINNED_THP], pages[NC_NO_HUGE_PAGE],
				   pages[NC_RATE_LIMIT]);
		seq_putc(file, '\n');
	}
}

static void nc_show_pair(struct seq_file *file, struct nc_pair *pair, int src, int dst)
{
	unsigned int reason, stage;
	bool moved = false;
	u64 total_ns = 0;

	for (reason = 0; reason < NC_REASONS; reason++) {
		const struct nc_route *route = &pair->routes[reason];

		if (!route->pages)
			continue;
		moved = true;
		total_ns += route->total_ns;
		seq_printf(file, "migration src=%d dst=%d reason=%s", src, dst,
			   nc_reason_names[reason]);
		seq_printf(file, " pages=%llu folios=%llu total_ns=%llu\n", route->pages,
			   route->folios, route->total_ns);
	}
	for (stage = 0; stage < NC_STAGES; stage++)
		nc_show_stayed(file, src, dst, stage, pair->counts.stayed_pages[stage]);
	nc_subjects_call(show_pair, file, src, dst, &pair->counts);
	if (!moved)
		return;
	seq_printf(file, "pair src=%d dst=%d", src, dst);
	nc_subjects_call(put_pair, file, &pair->counts);
	nc_put_hist(file, pair->buckets, total_ns);
}

/* Guests' moves are outside the host's faults, and so a part of outside_ns. */
static void nc_put_balancer(struct seq_file *file, const struct nc_totals *totals)
{
	seq_printf(file, "balancer in_fault_ns=%llu outside_ns=%llu guest_ns=%llu",
		   totals->in_fault_ns, nc_causes_total(totals->outside_ns) + totals->in_guest_ns,
		   totals->in_guest_ns);
	nc_put_causes(file, totals->outside_ns);
	seq_putc(file, '\n');
}

static void nc_show_migrations(struct seq_file *file, struct nc_scratch *scratch)
{
	unsigned int reason;
	int src, dst;

	nc_put_balancer(file, &scratch->totals);
	nc_subjects_call(show_migrations, file, scratch);
	for (reason = 0; reason < NC_REASONS; reason++)
		if (nc_reason_names[reason])
			nc_show_reason(file, scratch, reason);
	nc_for_each_pair(scratch, src, dst)
		nc_show_pair(file, &scratch->pair, src, dst);
}

const struct nc_file nc_migrations_file = { "migrations", SZ_64K, nc_show_migrations, .scoped = true };
