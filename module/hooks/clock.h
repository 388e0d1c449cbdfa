/* SPDX-License-Identifier: GPL-2.0 */
/* The clock for latencies. Only differences of its readings mean anything. */
#ifndef NC_HOOKS_CLOCK_H
#define NC_HOOKS_CLOCK_H

#include <linux/ktime.h>
#include <linux/math64.h>
#include <linux/timex.h>

#define NC_CLOCK_SHIFT 24

/* Nanoseconds per tick of the architected counter, shifted; 0 if it is not used. */
extern u32 nc_clock_mult;

void nc_clock_init(void);

/* Never 0. Both clocks are the same on all CPUs, and the counter is a third of the cost. */
static __always_inline u64 nc_now(void)
{
	if (IS_ENABLED(CONFIG_ARM64) && likely(nc_clock_mult))
		return mul_u64_u32_shr(get_cycles(), nc_clock_mult, NC_CLOCK_SHIFT);
	return ktime_get_mono_fast_ns();
}

#endif
