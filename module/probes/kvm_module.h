/* SPDX-License-Identifier: GPL-2.0 */
/* Follows KVM where it is a module, which may come and go. */
#ifndef NC_PROBES_KVM_MODULE_H
#define NC_PROBES_KVM_MODULE_H

int nc_kvm_watch(void);
void nc_kvm_unwatch(void);

#endif
