/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Movers: which process migrates whose pages, and how long those owners wait for it. The
 * balancer's moves are a process's own, and its row in the process table has them.
 */
#ifndef NC_MOVERS_SUBJECT_H
#define NC_MOVERS_SUBJECT_H

#include "core/subject.h"

/* The latest pages that it has moved, as long as they have one owner. */
struct nc_movers_thread {
	pid_t owner;
	u32 pages;
} __packed;

struct nc_movers_process {
	struct nc_amount called;	/* pages of its migrations that were not the balancer's */
};

struct nc_movers_totals {};
struct nc_movers_pair {};

int nc_movers_init(void);
int nc_movers_add_files(void);
void nc_movers_record(const struct nc_event *event);
void nc_movers_name_client(struct nc_task_name *name);
void nc_movers_put_process(struct seq_file *file, const struct nc_process *row);

static __always_inline bool nc_movers_wants(const struct nc_event *event)
{
	if (nc_is_fault(event))
		return event->fault.class == NC_MIGRATION_WAIT;
	/* In one expression, gcc would test both in one word, and so keep each record in memory. */
	if (event->type != NC_MIGRATION)
		return false;
	return event->caller == NC_BY_OTHER;
}

static __always_inline void nc_movers_charge(void *part, const struct nc_event *event)
{
	struct nc_movers_process *own = part;

	if (!nc_is_fault(event) && nc_movers_wants(event))
		nc_amount_add(&own->called, event->pages, event->ns);
}

static const struct nc_subject nc_movers_subject __maybe_unused = {
	.init = nc_movers_init,
	.add_files = nc_movers_add_files,
	.wants = nc_movers_wants,
	.record = nc_movers_record,
	.charge = nc_movers_charge,
	.name_client = nc_movers_name_client,
	.put_process = nc_movers_put_process,
};

#endif
