/* SPDX-License-Identifier: GPL-2.0 */
/* How a thread waits for a semaphore or a page. */
#ifndef NC_COMPAT_WAITS_H
#define NC_COMPAT_WAITS_H

#include <linux/pagemap.h>
#include <linux/stacktrace.h>
#include <linux/wait.h>

/* 5.2 introduced this. */
#if !defined(CONFIG_STACKTRACE)
#define stack_trace_save(store, size, skip) 0
#elif !defined(NC_HAVE_STACK_TRACE_SAVE)
static inline unsigned int stack_trace_save(unsigned long *store, unsigned int size, unsigned int skip)
{
	struct stack_trace trace = { .max_entries = size, .entries = store, .skip = skip };

	save_stack_trace(&trace);
	return trace.nr_entries;
}
#endif

/* 5.3 renamed the semaphore's slow paths. */
#define NC_SYM_RWSEM_WAIT \
	"rwsem_down_read_slowpath rwsem_down_write_slowpath " \
	"rwsem_down_read_failed rwsem_down_write_failed rwsem_down_write_failed_killable"
#define NC_SYM_RWSEM_WAKE "rwsem_mark_wake __rwsem_mark_wake"

/* 4.13 renamed this. */
#ifndef NC_HAVE_WAIT_ENTRY
#define wait_queue_entry_t wait_queue_t
#endif

/* 5.9 moved these to a header. Their layout had been the same since 4.10. */
#ifndef NC_HAVE_PAGE_WAITERS
struct wait_page_key {
	const void *page;
	int bit_nr;
};

struct wait_page_queue {
	struct wait_page_key awaited;
	wait_queue_entry_t wait;
};

static inline bool wake_page_match(struct wait_page_queue *waiter, struct wait_page_key *key)
{
	return waiter->awaited.page == key->page && waiter->awaited.bit_nr == key->bit_nr;
}
#endif

#endif
