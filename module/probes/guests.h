/* SPDX-License-Identifier: GPL-2.0 */
/* The end of a guest's fault, for the probes on what a vCPU's thread may do next. */
#ifndef NC_PROBES_GUESTS_H
#define NC_PROBES_GUESTS_H

#include "core/thread.h"

void nc_finish_guest_fault(struct nc_thread *thread);

/* KVM has dealt with it when the thread turns to anything else. @thread may be NULL. */
static __always_inline void nc_end_guest_fault(struct nc_thread *thread)
{
	if (unlikely(nc_in_guest_fault(thread)))
		nc_finish_guest_fault(thread);
}

#endif
