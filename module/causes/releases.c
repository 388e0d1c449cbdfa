// SPDX-License-Identifier: GPL-2.0
/* Sets of releases, chosen by the lock. holder.h has the method. */
#include "causes/probes.h"
#include "compat/tasks.h"
#include "core/stats/processes.h"
#include "core/tables.h"

#define NC_HOLDER_BITS 7

/* Releases are noted under the kernel's wait-queue locks, which interrupts take. */
static struct nc_locked_releases {
	raw_spinlock_t lock;
	struct nc_releases releases;
} ____cacheline_aligned *nc_release_sets __read_mostly;

int nc_releases_init(void)
{
	return nc_sets_alloc(&nc_tables, nc_release_sets, BIT(NC_HOLDER_BITS));
}

static void nc_add_release(const struct nc_release *release)
{
	struct nc_locked_releases *set = &nc_release_sets[hash_ptr(release->lock, NC_HOLDER_BITS)];
	unsigned long flags;

	raw_spin_lock_irqsave(&set->lock, flags);
	nc_releases_add(&set->releases, release);
	raw_spin_unlock_irqrestore(&set->lock, flags);
}

/* The current thread is letting go of @lock. Task context, with preemption off. */
void nc_note_release(const void *lock, u64 now_ns)
{
	nc_add_release(&(struct nc_release) { lock, nc_units(now_ns), { nc_actor() } });
}

/* The release that ended the current thread's @wait for a page was one for @waiter too. */
void nc_pass_release_on(const struct task_struct *waiter, const struct nc_lock_wait *wait)
{
	nc_add_release(&(struct nc_release) {
		waiter, wait->from + wait->units, nc_find_holder(current, wait)
	});
}

/* Who held up @task in @wait. A kernel thread's mmap_lock is not known. */
struct nc_holder nc_find_holder(const struct task_struct *task, const struct nc_lock_wait *wait)
{
	const void *lock = task;
	struct nc_locked_releases *set;
	struct nc_holder holder;
	unsigned long flags;

	if (wait->cause == NC_MMAP_LOCK && task->mm)
		lock = &task->mm->mmap_lock;
	set = &nc_release_sets[hash_ptr(lock, NC_HOLDER_BITS)];
	raw_spin_lock_irqsave(&set->lock, flags);
	holder = nc_longest_holder(&set->releases, lock, wait);
	raw_spin_unlock_irqrestore(&set->lock, flags);
	return holder;
}
