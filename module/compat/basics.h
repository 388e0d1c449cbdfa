/* SPDX-License-Identifier: GPL-2.0 */
/* Today's idioms, for kernels that predate them. Kbuild includes this in every file. */
#ifndef NC_COMPAT_BASICS_H
#define NC_COMPAT_BASICS_H

/* It has to precede all headers. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/kernel.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>	/* linux/mm.h brings it in since 4.11 */
#include <linux/seqlock.h>
#include <linux/string.h>

/* 4.18 introduced this. The module's sizes are bounded by its parameters' ranges. */
#ifdef NC_HAVE_OVERFLOW_H
#include <linux/overflow.h>
#else
#define array_size(count, size) ((size_t)(count) * (size))
#endif

/* 4.20 made RCU wait for code that runs with preemption off. */
#ifdef NC_HAVE_RCU_FLAVOURS
#define synchronize_rcu synchronize_sched
#define nc_old_rcu_lock() rcu_read_lock()
#define nc_old_rcu_unlock() rcu_read_unlock()
#else
#define nc_old_rcu_lock() do {} while (0)
#define nc_old_rcu_unlock() do {} while (0)
#endif

/* 5.2 introduced this. */
#ifndef NC_HAVE_STRSCPY_PAD
static inline void strscpy_pad(char *to, const char *from, size_t size)
{
	memset(to, 0, size);
	memcpy(to, from, strnlen(from, size - 1));
}
#endif

#ifndef data_race
/* 5.8 introduced KCSAN. */
#define data_race(expression) (expression)
#endif

/* 5.9 let a sequence count name its lock, for lockdep. */
#ifndef seqcount_raw_spinlock_init
#define seqcount_raw_spinlock_t seqcount_t
#define seqcount_raw_spinlock_init(count, lock) seqcount_init(count)
#endif

#endif
