/* SPDX-License-Identifier: GPL-2.0 */
/* The clock for latencies. Only differences of its readings mean anything. */
#ifndef NC_HOOKS_CLOCK_H
#define NC_HOOKS_CLOCK_H

#include <linux/jump_label.h>

#include "compat/counter.h"
#include "core/base.h"

DECLARE_STATIC_KEY_FALSE(nc_virtual_key);
DECLARE_STATIC_KEY_FALSE(nc_physical_key);

void nc_clock_init(void);
u64 nc_cycles_by_call(void);

/* As nc_cycles(), for a probe that makes no call. False if the clock needs one. */
static __always_inline bool nc_cycles_inline(u64 *cycles)
{
	if (static_branch_likely(&nc_physical_key))
		*cycles = nc_physical_counter();
	else if (static_branch_likely(&nc_virtual_key))
		*cycles = nc_virtual_counter();
	else
		return false;
	return true;
}

/* Never 0, and the same on all CPUs. */
static __always_inline u64 nc_cycles(void)
{
	u64 cycles;

	return nc_cycles_inline(&cycles) ? cycles : nc_cycles_by_call();
}

#define nc_now() nc_cycles_to_ns(nc_cycles())

#endif
