// SPDX-License-Identifier: GPL-2.0
/*
 * A fault that fails has no end event. In user mode it ends in a signal, and in the kernel in an
 * error for whoever copied. The probes run in the faulting thread, with preemption off.
 */
#include "compat/faults.h"
#include "core/probes/threads.h"
#include "hooks/clock.h"

/* get_signal(), on the way to user mode. Any signal passes it, also one that kills or stops. */
static void nc_on_abort(const unsigned long *args)
{
	struct nc_thread *thread = nc_thread_find();

	nc_subjects_call(thread_moves_on, thread);
	if (nc_fault_is_open(thread)) {
		nc_note_switches(thread);
		nc_fault_finish(thread, NC_ABORTED, nc_now());
	}
}

/* fixup_exception(). A fault that was never handled may come in the middle of one that is. */
static void nc_on_fixup(const unsigned long *args)
{
	if (nc_faults_are_handled() && !nc_in_guest_fault(nc_thread_find()))
		nc_on_abort(args);
}

/* Without the first, a signal would end a fault that had failed long before. */
struct nc_probe nc_abort_probes[] = {
	{
		.name = "fault_fixup",
		.lacks = NC_LACKS_FIXUP,
		.needs = "faults",
		.hook = { NC_ENTRY, "fixup_exception", nc_on_fixup },
	}, {
		.name = "fault_signal",
		.needs = "fault_fixup",
		.hook = { NC_ENTRY, "get_signal", nc_on_abort },
	},
	{}
};
