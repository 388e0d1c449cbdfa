// SPDX-License-Identifier: GPL-2.0
/*
 * When a thread leaves its CPU in an event, what for, and who kept it waiting.
 * Only the slow paths of locks are hooked. The probes run with preemption off.
 */
#include <linux/swap.h>

#include "causes/probes.h"
#include "compat/faults.h"
#include "compat/tasks.h"
#include "compat/waits.h"
#include "hooks/clock.h"

#include <trace/events/sched.h>

/* Of rwsem.c's own enum: a newcomer, and no holder, lets the queue join other readers. */
#define NC_RWSEM_WAKE_READERS 1

static void nc_leave(struct nc_thread *thread, bool sleeps)
{
	enum nc_leave how = current->in_iowait ? NC_SLEEPS_FOR_IO : NC_SLEEPS;

	/* The slow path can get the lock without a sleep, and this one is then for another. */
	if (sleeps && current->mm && !data_race(rwsem_is_contended(&current->mm->mmap_lock)))
		nc_unmark(thread, NC_MARK_MMAP_LOCK);
	nc_thread_leave(thread, sleeps ? how : NC_PREEMPTED, nc_now());
	if (sleeps)
		thread->sleep_site = nc_find_sleep_site();
}

/*
 * The sleep for being above memory.high is an event of its own, which only its site tells. Few other
 * sleeps are killable and not for I/O. Returns the thread's slot.
 */
static struct nc_thread *nc_look_for_penalty(struct nc_thread *thread)
{
	const char *site = "";

	if (!current->in_iowait && static_branch_likely(&nc_penalty_key))
		nc_name_sleep(nc_find_sleep_site(), &site);
	if (!strstr(site, "_over_high"))
		return thread;
	thread = nc_thread_claim();
	if (thread && !thread->throttled_in)
		nc_throttle_start(thread, NC_OTHER_SLEEP, nc_now());
	return thread;
}

static void nc_arrive(struct nc_thread *thread)
{
	if (nc_is_asleep(thread))
		nc_lose(NC_WAKEUP_MISSED);
	if (thread->causes.away)
		nc_thread_arrive(thread, nc_now());
	else
		nc_thread_reappear(thread);
}

/*
 * Under the run queue's lock, which orders this with @next's own use of its slot.
 * No record may be made here that is logged or traced.
 */
static noinline void nc_switch_threads(void *hook, bool preempt, struct task_struct *prev,
				       struct task_struct *next)
{
	struct nc_thread *thread;

	if (!nc_hook_enter(hook))
		return;
	thread = nc_slot_lookup(prev);
	if (unlikely(nc_task_state(prev) == TASK_KILLABLE))
		thread = nc_look_for_penalty(thread);
	if (unlikely(nc_can_be_delayed(thread)))
		nc_leave(thread, nc_task_sleeps(prev, preempt));
	if (unlikely(thread && thread->temporary) && !thread->throttled_in)
		nc_thread_give_back(thread, nc_task_sleeps(prev, preempt));
	thread = nc_slot_lookup(next);
	if (unlikely(nc_can_be_delayed(thread)))
		nc_arrive(thread);
	nc_hook_exit();
}

/* Every thread of the machine comes here. Most are in no event, and need not even pass the gate. */
static void nc_on_switch(void *hook, bool preempt, NC_SWITCH_ARGS)
{
	check_trace_callback_type_sched_switch(nc_on_switch);
	if (unlikely(nc_slot_may_be(prev, nc_is_busy) || nc_slot_may_be(next, nc_is_busy) ||
		     nc_task_state(prev) == TASK_KILLABLE || !nc_hook_has_fired(hook)))
		nc_switch_threads(hook, preempt, prev, next);
}

static void nc_wake(struct nc_thread *thread, const struct task_struct *task)
{
	u64 now_ns = nc_now();
	struct nc_lock_wait sleep = nc_page_wait(thread, now_ns);

	nc_thread_wake(thread, thread->causes.away_for == NC_IO && nc_find_holder(task, &sleep).seen,
		       now_ns);
}

/*
 * Under the run queue's lock, in any context. The scheduler's own count of the wait, run_delay, would need
 * no hook; but 6.12 adds a whole sleep to it if the task was moved as it fell asleep.
 */
static noinline void nc_wake_thread(void *hook, struct task_struct *task)
{
	struct nc_thread *thread;

	if (!nc_hook_enter(hook))
		return;
	thread = nc_slot_lookup(task);
	if (unlikely(nc_is_asleep(thread)))
		nc_wake(thread, task);
	nc_hook_exit();
}

static void nc_on_wakeup(void *hook, struct task_struct *task)
{
	check_trace_callback_type_sched_wakeup(nc_on_wakeup);
	if (unlikely(nc_slot_may_be(task, nc_is_away) || !nc_hook_has_fired(hook)))
		nc_wake_thread(hook, task);
}

/* rwsem_down_*_slowpath(sem, ...). A fault only tries a VMA's lock, and then takes this one. */
static void nc_on_rwsem(const unsigned long *args)
{
	const struct mm_struct *mm = container_of((void *)args[0], struct mm_struct, mmap_lock);
	struct nc_thread *thread = nc_thread_find();

	if (!thread)
		return;
	if (mm == (thread->nonfault_type ? thread->nonfault.mm : current->mm))
		nc_mark(thread, NC_MARK_MMAP_LOCK);
	else
		nc_unmark(thread, NC_MARK_MMAP_LOCK);
}

/* rwsem_mark_wake(sem, type, queue), in any context. */
static void nc_on_rwsem_wake(const unsigned long *args)
{
	if ((int)args[1] != NC_RWSEM_WAKE_READERS && in_task())
		nc_note_release((void *)args[0], nc_now());
}

/*
 * Whether the current context unlocks a page that it held, rather than one that has been
 * read. Reads end in interrupts and kernel threads. The first of several threads that wait
 * for a read gets the lock, and then only passes it on.
 */
static bool nc_held_the_page(void)
{
	const struct nc_thread *thread;

	if (!in_task())
		return false;
	thread = nc_thread_find();
	if (current->flags & PF_KTHREAD)
		return current_is_kswapd() || nc_can_be_delayed(thread);
	return !nc_fault_is_open(thread) || !nc_is_marked(thread, NC_MARK_DELAYED) ||
	       !thread->delays.units[NC_IO];
}

/*
 * A fault that had to wait for a page's lock lets go of it at once, and so wakes the next in
 * the queue. Most of that one's wait may have been for the holder before.
 */
static void nc_note_page_release(const struct task_struct *waiter)
{
	const struct nc_thread *thread = nc_thread_find();

	if (nc_fault_is_open(thread) && !thread->depth && nc_is_marked(thread, NC_MARK_DELAYED) &&
	    thread->delays.units[NC_PAGE_LOCK] && thread->causes.lock_wait.cause == NC_PAGE_LOCK)
		nc_pass_release_on(waiter, &thread->causes.lock_wait);
	nc_note_release(waiter, nc_now());
}

/* wake_page_function(wait, mode, sync, key), in any context, for each waiter in a hash chain. */
static void nc_on_page_wake(const unsigned long *args)
{
	struct wait_page_queue *waiter = container_of((void *)args[0], struct wait_page_queue, wait);
	struct wait_page_key key = *(struct wait_page_key *)args[3];

	if (key.bit_nr == PG_locked && wake_page_match(waiter, &key) && nc_held_the_page())
		nc_note_page_release(waiter->wait.private);
}

#if defined(CONFIG_PREEMPT_RT)
#define NC_LACKS_RWSEM "the usual rwsem, as it is PREEMPT_RT"
#elif defined(NC_HAVE_LATE_START)
#define NC_LACKS_RWSEM "a hook on a fault before it takes mmap_lock"
#else
#define NC_LACKS_RWSEM NULL
#endif

struct nc_probe nc_sleep_probes[] = {
	{
		.name = "wakeup",
		.hook = { NC_TRACEPOINT, "sched_wakeup", .on_trace = nc_on_wakeup },
	}, {
		.name = "switch",
		.needs = "wakeup",
		.provides = BIT(NC_RUNQUEUE),
		.key = &nc_switch_key,
		.hook = { NC_TRACEPOINT, "sched_switch", .on_trace = nc_on_switch },
	}, {
		.name = "mmap_lock",
		.lacks = NC_LACKS_RWSEM,
		.needs = "switch",
		.provides = BIT(NC_MMAP_LOCK),
		.hook = { NC_ENTRY, NC_SYM_RWSEM_WAIT, nc_on_rwsem },
	}, {
		.name = "mmap_holder",
		.lacks = NC_LACKS_RWSEM,
		.needs = "mmap_lock",
		.hook = { NC_ENTRY, NC_SYM_RWSEM_WAKE, nc_on_rwsem_wake },
	}, {
		.name = "page_lock",
		.needs = "switch",
		.provides = BIT(NC_PAGE_LOCK),
		.hook = { NC_ENTRY, "wake_page_function", nc_on_page_wake },
	},
	{}
};
