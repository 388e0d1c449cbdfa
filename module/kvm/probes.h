/* SPDX-License-Identifier: GPL-2.0 */
/* The probes on guests, and the table of VMs that they keep. */
#ifndef NC_KVM_PROBES_H
#define NC_KVM_PROBES_H

#include "core/probes/threads.h"
#include "kvm/fault.h"
#include "kvm/unmapped.h"

extern struct nc_probe nc_guest_probes[];

int nc_vms_init(void);
void nc_note_unmap(struct nc_unmap unmap, bool by_balancer);
bool nc_balancer_unmapped(unsigned long address);

#endif
