/* SPDX-License-Identifier: GPL-2.0 */
/* The sink that charges records to a bounded table of processes. */
#ifndef NC_SINKS_PROCESSES_H
#define NC_SINKS_PROCESSES_H

#include "core/dues.h"

extern unsigned int nc_max_processes;

int nc_processes_init(void);
void nc_processes_exit(void);
void nc_processes_add(const struct nc_event *event);
void nc_processes_add_quick(const struct task_struct *task, u64 ns, bool last);
void nc_processes_read(unsigned int index, struct nc_process_set *copy);

/* For the CPUs' tabs, with interrupts off. */
u64 nc_processes_enter(struct nc_payer *payer);
void nc_processes_pay(const struct nc_payer *payer, const struct nc_dues *unpaid, u8 node);

#endif
