// SPDX-License-Identifier: GPL-2.0
/* Chooses the cheapest way to the time: arm64's counter, its function, or the kernel's clock. */
#include <linux/delay.h>
#include <linux/ktime.h>
#include <linux/timex.h>

#include "hooks/clock.h"

u32 nc_clock_mult __read_mostly = BIT(NC_CLOCK_SHIFT);
static bool nc_has_counter __read_mostly;
DEFINE_STATIC_KEY_FALSE(nc_virtual_key);
DEFINE_STATIC_KEY_FALSE(nc_physical_key);

/* get_cycles() has the workarounds for errata, and is a third of the cost of the clock. */
u64 nc_cycles_by_call(void)
{
	return likely(nc_has_counter) ? get_cycles() : ktime_get_mono_fast_ns();
}

#ifdef CONFIG_ARM64
/* The counter must be the kernel's own choice, as KVM offsets the other while a vCPU is loaded. */
static void nc_choose_counter(void)
{
	char name[sizeof(NC_SYM_VIRTUAL_COUNTER) + 1];

	snprintf(name, sizeof(name), "%ps", nc_counter_reader());
	if (!strcmp(name, NC_SYM_VIRTUAL_COUNTER))
		static_branch_enable(&nc_virtual_key);
	else if (!strcmp(name, NC_SYM_PHYSICAL_COUNTER))
		static_branch_enable(&nc_physical_key);
}

/* Firmware states the frequency, and some firmware is wrong: the kernel's clock must agree. */
void nc_clock_init(void)
{
	u64 before, inner, outer, ns, hz = arch_timer_get_cntfrq();

	if (hz <= NSEC_PER_SEC >> (32 - NC_CLOCK_SHIFT))
		return;
	nc_clock_mult = DIV_ROUND_CLOSEST_ULL((u64)NSEC_PER_SEC << NC_CLOCK_SHIFT, hz);

	before = ktime_get_raw_ns();
	ns = nc_cycles_to_ns(get_cycles());
	inner = ktime_get_raw_ns();
	usleep_range(2000, 4000);
	inner = ktime_get_raw_ns() - inner;
	ns = nc_cycles_to_ns(get_cycles()) - ns;
	outer = ktime_get_raw_ns() - before;
	nc_has_counter = ns >= inner - inner / 1000 && ns <= outer + outer / 1000;
	if (nc_has_counter)
		nc_choose_counter();
	else
		nc_clock_mult = BIT(NC_CLOCK_SHIFT);
}
#else
void nc_clock_init(void)
{
}
#endif
