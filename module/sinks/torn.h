/* SPDX-License-Identifier: GPL-2.0 */
/* The table of VMs whose mappings the balancer has torn down. */
#ifndef NC_SINKS_TORN_H
#define NC_SINKS_TORN_H

#include "core/torn.h"

int nc_torn_init(void);
void nc_torn_exit(void);
void nc_torn_clear(void);
void nc_note_tear(struct nc_tear tear, bool by_balancer);
bool nc_is_torn(unsigned long address);

#endif
