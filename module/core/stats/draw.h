/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Draws events with a chance in proportion to their time. A CPU's events are laid end to end, and
 * that line is cut into periods with one point in each, at random. An event is drawn if it covers a
 * point, and then stands for the whole period. So no rhythm in the work can keep step with the
 * draws, and a process that lives for less than a period has its fair chance.
 */
#ifndef NC_CORE_STATS_DRAW_H
#define NC_CORE_STATS_DRAW_H

#include "core/event.h"

#define NC_MAX_PERIOD_NS NSEC_PER_SEC

struct nc_draw {
	u64 left_ns;	/* until the next point */
	u64 sure_ns;	/* an event of this length would cover a point, wherever those lay */
	u32 period_ns;	/* that has the next point */
	u32 rest_ns;	/* of that period, after its point */
	u64 seed;
};

/* Of the periods to come. It may change at any time, as each point keeps its own. */
extern unsigned int nc_period_ns;

u64 nc_draw_points(struct nc_draw *draw, u64 ns);
u32 nc_draw_below(struct nc_draw *draw, u32 limit);

/* The balancer's migrations are drawn as a part of their faults. */
static __always_inline bool nc_may_be_drawn(const struct nc_event *event)
{
	return nc_is_fault(event) || (event->type == NC_MIGRATION && !nc_is_inside_fault(event));
}

/* Lets @ns pass, unless they would cover a point. */
static __always_inline bool nc_draw_pass(struct nc_draw *draw, u64 ns)
{
	u64 left_ns;

	if (unlikely(__builtin_sub_overflow(draw->left_ns, ns, &left_ns)))
		return false;
	draw->left_ns = left_ns;
	return true;
}

/* Returns the time that @event stands for, which is 0 unless it is drawn. */
static __always_inline u64 nc_draw(struct nc_draw *draw, const struct nc_event *event)
{
	if (!nc_may_be_drawn(event) || nc_draw_pass(draw, event->ns))
		return 0;
	return nc_draw_points(draw, event->ns);
}

#endif
