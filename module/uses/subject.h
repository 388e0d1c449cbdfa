/* SPDX-License-Identifier: GPL-2.0 */
/* Uses: which nodes fill and use each large mapping, and which of it lies where no thread is. */
#ifndef NC_USES_SUBJECT_H
#define NC_USES_SUBJECT_H

#include "core/subject.h"

/* As of its latest sample. The masks have the first word's nodes. */
struct nc_uses_process {
	const char *policy;
	unsigned long policy_nodes, cpuset_nodes;
	unsigned long busy_nodes;	/* where its threads ran, as of its latest look */
	unsigned long looked_at;	/* in jiffies */
	unsigned long look_from;	/* the address at which the next look begins */
};

struct nc_uses_thread {};
struct nc_uses_totals {};
struct nc_uses_pair {};

int nc_uses_init(void);
int nc_uses_add_files(void);
void nc_uses_record(const struct nc_event *event);
void nc_uses_put_info(struct seq_file *file);
void nc_uses_put_process(struct seq_file *file, const struct nc_process *row);

/*
 * One page in each block is tracked, and all its hint faults count. Its place differs from block to
 * block, so that no stride can keep step with it. A larger folio stands for less, or just for itself.
 */
#define NC_BLOCK_SHIFT (PAGE_SHIFT > 14 ? 4 : 18 - PAGE_SHIFT)
#define NC_BLOCK_PAGES BIT(NC_BLOCK_SHIFT)

/* The number of the page that is tracked in the block of the one with this number. */
static __always_inline unsigned long nc_tracked_page(unsigned long page)
{
	unsigned long block = page >> NC_BLOCK_SHIFT;

	return block << NC_BLOCK_SHIFT | (block ^ block >> NC_BLOCK_SHIFT) % NC_BLOCK_PAGES;
}

/* A huge first touch is tracked too. For others, that would cost the fast path too much. */
static __always_inline bool nc_is_tracked(const struct nc_event *event)
{
	unsigned long page = event->fault.address >> PAGE_SHIFT;

	return nc_is_fault(event) && (nc_is_hint(event) || event->pages > 1) &&
	       (page ^ nc_tracked_page(page)) < event->pages;
}

static __always_inline bool nc_uses_wants(const struct nc_event *event)
{
	return event->weight_ns || event->type == NC_SCAN || nc_is_tracked(event);
}

static const struct nc_subject nc_uses_subject __maybe_unused = {
	.init = nc_uses_init,
	.add_files = nc_uses_add_files,
	.wants = nc_uses_wants,
	.record = nc_uses_record,
	.put_info = nc_uses_put_info,
	.put_process = nc_uses_put_process,
};

#endif
