// SPDX-License-Identifier: GPL-2.0
/* Emits the records of the host's faults. */
#include "core/events/fault.h"
#include "core/stats/emit.h"

/* Ends the open fault, with the kernel's verdict. */
void nc_fault_finish(struct nc_thread *thread, enum nc_class outcome, u64 now_ns)
{
	struct nc_event event = nc_fault_end(thread, NC_FAULT, outcome, now_ns);

	nc_emit(&event);
}

/* The open fault ended unseen, some time ago. Its start must time no other. */
void nc_fault_abandon(struct nc_thread *thread)
{
	u32 hint_marks = thread->fault.marks & (NC_MARK_HINT | NC_MARK_LOCAL | NC_MARK_WANTED);
	struct nc_event event = nc_fault_record(thread, NC_UNFINISHED_FAULT, hint_marks, NC_MINOR, 0);

	nc_fault_close(thread);
	nc_emit(&event);
}

/* The thread is gone, so what is still open will never end. */
void nc_thread_finish(struct nc_thread *thread)
{
	if (nc_fault_is_open(thread))
		nc_fault_abandon(thread);
	nc_hint_settle(thread);
}
