/* SPDX-License-Identifier: GPL-2.0 */
/* The sink that charges records to a bounded table of processes. */
#ifndef NC_SINKS_PROCESSES_H
#define NC_SINKS_PROCESSES_H

#include "core/payers.h"

extern unsigned int nc_max_processes;

int nc_processes_init(void);
void nc_processes_exit(void);
void nc_processes_add(const struct nc_event *event);
void nc_processes_read(unsigned int index, struct nc_process_set *copy);

#endif
