/* SPDX-License-Identifier: GPL-2.0 */
/* The sink that charges records to a bounded table of processes. */
#ifndef NC_SINKS_PROCESSES_H
#define NC_SINKS_PROCESSES_H

#include "core/dues.h"

/* What a process without a row gets: none, one that is empty, or the weakest of its set. */
enum nc_claim { NC_NO_ROW, NC_EMPTY_ROW, NC_ANY_ROW };

extern unsigned int nc_max_processes;

int nc_processes_init(void);
void nc_processes_exit(void);
void nc_processes_add(const struct nc_event *event);
void nc_processes_add_quick(const struct task_struct *task, u64 ns, enum nc_claim claim);
void nc_processes_note_exit(void);
void nc_processes_read(unsigned int index, struct nc_process_set *copy);

/* For the CPUs' tabs, with interrupts off. */
u64 nc_processes_enter(struct nc_payer *payer, struct nc_cgroup *cgroup);
void nc_processes_pay(const struct nc_payer *payer, const struct nc_cgroup *cgroup,
		      const struct nc_dues *unpaid, u8 node);

#endif
