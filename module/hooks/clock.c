// SPDX-License-Identifier: GPL-2.0
/* Decides whether arm64's counter can be read directly, errata workarounds included. */
#include <linux/delay.h>

#include "hooks/clock.h"

u32 nc_clock_mult __read_mostly;

#ifdef CONFIG_ARM64
/* Firmware states the frequency, and some firmware is wrong: the kernel's clock must agree. */
void nc_clock_init(void)
{
	u64 before, inner, outer, ns, hz = arch_timer_get_cntfrq();

	if (hz <= NSEC_PER_SEC >> (32 - NC_CLOCK_SHIFT))
		return;
	nc_clock_mult = DIV_ROUND_CLOSEST_ULL((u64)NSEC_PER_SEC << NC_CLOCK_SHIFT, hz);

	before = ktime_get_raw_ns();
	ns = nc_now();
	inner = ktime_get_raw_ns();
	usleep_range(2000, 4000);
	inner = ktime_get_raw_ns() - inner;
	ns = nc_now() - ns;
	outer = ktime_get_raw_ns() - before;
	if (ns < inner - inner / 1000 || ns > outer + outer / 1000)
		nc_clock_mult = 0;
}
#else
void nc_clock_init(void)
{
}
#endif
