/* SPDX-License-Identifier: GPL-2.0 */
/* The clock for latencies. Only differences of its readings mean anything. */
#ifndef NC_HOOKS_CLOCK_H
#define NC_HOOKS_CLOCK_H

#include <linux/jump_label.h>
#include <linux/math64.h>

#include "compat/counter.h"

#define NC_CLOCK_SHIFT 24

/* Nanoseconds per tick of the architected counter, shifted; 0 if it is not used. */
extern u32 nc_clock_mult;
DECLARE_STATIC_KEY_FALSE(nc_virtual_key);
DECLARE_STATIC_KEY_FALSE(nc_physical_key);

void nc_clock_init(void);
u64 nc_now_by_call(void);

/* As nc_now(), for a probe that makes no call. False if the clock needs one. */
static __always_inline bool nc_now_inline(u64 *now_ns)
{
	u64 ticks;

	if (static_branch_likely(&nc_physical_key))
		ticks = nc_physical_counter();
	else if (static_branch_likely(&nc_virtual_key))
		ticks = nc_virtual_counter();
	else
		return false;
	*now_ns = mul_u64_u32_shr(ticks, nc_clock_mult, NC_CLOCK_SHIFT);
	return true;
}

/* Never 0, and the same on all CPUs. */
static __always_inline u64 nc_now(void)
{
	u64 now_ns;

	return nc_now_inline(&now_ns) ? now_ns : nc_now_by_call();
}

#endif
