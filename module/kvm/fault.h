/* SPDX-License-Identifier: GPL-2.0 */
/* A guest's fault is its thread's open fault with a mark, so all other probes add to it too. */
#ifndef NC_KVM_FAULT_H
#define NC_KVM_FAULT_H

#include "core/events/fault.h"

/* Enough of a thread's two counts to tell which of them grew in one guest fault. */
static inline u8 nc_host_faults(unsigned long major, unsigned long minor)
{
	return major << 4 | (minor & 0xf);
}

/*
 * As nc_fault_end(). KVM gets a page through GUP, which takes a fault on the host unless the
 * page is mapped there. Without one, KVM has only filled in its own tables.
 */
static __always_inline struct nc_event nc_guest_fault_end(struct nc_thread *thread, u8 host_faults,
							  u64 now_ns)
{
	u8 grown = host_faults ^ thread->kvm.host_faults;

	if (grown)
		nc_unmark(thread, NC_MARK_PRESENT);
	else
		nc_mark(thread, NC_MARK_PRESENT | (thread->kvm.unmapped ? NC_MARK_FOLLOWUP : 0));
	return nc_fault_end(thread, NC_GUEST_FAULT, grown >> 4 ? NC_MAJOR : NC_MINOR, now_ns);
}

#endif
