// SPDX-License-Identifier: GPL-2.0
/* Places the points at which events are drawn. */
#include "core/stats/draw.h"

unsigned int nc_period_ns __read_mostly = NSEC_PER_SEC / 1000;

/* A random number. Preemption is off. */
u32 nc_draw_below(struct nc_draw *draw, u32 limit)
{
	draw->seed += GOLDEN_RATIO_64;
	return (nc_mix(draw->seed) >> 32) * limit >> 32;
}

/* For an event of @ns that covers the next point. A @draw begins as all zeroes, with an empty period. */
u64 nc_draw_points(struct nc_draw *draw, u64 ns)
{
	u64 weight_ns = 0;

	/* Such an event stands for just itself, and leaves the points to the others. */
	if (draw->sure_ns && ns >= draw->sure_ns)
		return ns;
	while (!nc_draw_pass(draw, ns)) {
		u32 period_ns = READ_ONCE(nc_period_ns), point_ns = nc_draw_below(draw, period_ns);

		ns -= draw->left_ns;
		weight_ns += draw->period_ns;
		draw->left_ns = draw->rest_ns + point_ns;
		draw->sure_ns = draw->period_ns + period_ns;
		draw->period_ns = period_ns;
		draw->rest_ns = period_ns - point_ns;
	}
	return weight_ns;
}
