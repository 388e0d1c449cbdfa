/* SPDX-License-Identifier: GPL-2.0 */
/* The balancer's own work: the scans that make PTEs fault, and the moves of tasks. */
#ifndef NC_SCANNER_SUBJECT_H
#define NC_SCANNER_SUBJECT_H

#include "core/subject.h"

/* The first reason to skip a scan is ours; the kernel's own follow it. */
#define NC_SKIPS 10
#define NC_SKIP_CPUSET 0
#define NC_SKIP_OF(reason) (NC_SKIP_CPUSET + 1 + (reason))

#define NC_TASK_MOVE_LIST(X)								\
	X(TASK_MOVE, move)			/* tried to move it to an idle CPU */	\
	X(TASK_SWAP, swap)			/* tried to swap it with another */	\
	X(TASK_STICK, stick)			/* failed to, or found no CPU */

enum nc_task_move { NC_TASK_MOVE_LIST(NC_ENUM) NC_TASK_MOVES };

struct nc_scanner_totals {
	u64 ptes;		/* that it marked */
	u64 skips[NC_SKIPS];	/* scans that passed over a mapping or a task */
};

struct nc_scanner_pair {
	u64 task_moves[NC_TASK_MOVES];
};

struct nc_scanner_process {
	u64 scans;
	struct nc_scanner_totals totals;
};

struct nc_scanner_thread {};

int nc_scanner_init(void);
int nc_scanner_add_files(void);
void nc_scanner_put_process(struct seq_file *file, const struct nc_process *row);

static __always_inline void nc_scanner_charge(void *part, const struct nc_event *event)
{
	struct nc_scanner_process *process = part;

	if (event->type != NC_SCAN)
		return;
	nc_add(&process->scans, 1);
	nc_add(&process->totals.ptes, event->pages);
}

static const struct nc_subject nc_scanner_subject __maybe_unused = {
	.init = nc_scanner_init,
	.add_files = nc_scanner_add_files,
	.charge = nc_scanner_charge,
	.put_process = nc_scanner_put_process,
};

#endif
