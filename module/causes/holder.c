// SPDX-License-Identifier: GPL-2.0
/* Picks the holder of a lock from its releases, and blames it. */
#include "causes/holder.h"

/*
 * A reader that waits behind a writer is woken by that writer, though the time went
 * to whoever the writer had to wait for. So the longest hold counts, not the last.
 */
struct nc_holder nc_longest_holder(const struct nc_releases *releases, const void *lock,
				   const struct nc_lock_wait *wait)
{
	struct nc_holder holder = {};
	u32 i, held_from = 0, longest = 0;

	for (i = 0; i < NC_RELEASES; i++) {
		const struct nc_release *release =
			&releases->ring[(releases->next + i) % NC_RELEASES];
		u32 at = release->at - wait->from;

		if (!release->lock || at > wait->units)
			continue;
		/* Earlier releases in this wait may be overwritten. A page's waiter has only one. */
		if (!i && wait->cause == NC_MMAP_LOCK)
			break;
		if (release->lock != lock)
			continue;
		if (at >= held_from + longest) {
			longest = at - held_from;
			holder = release->by;
			holder.seen = true;
		}
		held_from = at;
	}
	return holder;
}

/* A fault of @row's waited @ns for @holder. */
void nc_row_blame(struct nc_process *row, const struct nc_task_name *holder, u64 ns)
{
	if (!holder->pid || holder->pid == row->payer.pid)
		return;
	nc_amount_add(&row->causes.held, 1, ns);
	nc_vote_task(&row->causes.holder, holder->pid, holder->comm, ns);
}
