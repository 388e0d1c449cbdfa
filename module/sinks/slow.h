/* SPDX-License-Identifier: GPL-2.0 */
/* The sink that keeps the latest events that took longer than a threshold. */
#ifndef NC_SINKS_SLOW_H
#define NC_SINKS_SLOW_H

#include <linux/time64.h>

#include "sinks/story.h"

#define NC_SLOW_EVENTS 1024
#define NC_MAX_SLOW_US (60 * USEC_PER_SEC)

extern unsigned int nc_slow_us;
extern u64 nc_slow_ns;

int nc_slow_init(void);
void nc_slow_exit(void);
void nc_slow_changed(void);
u64 nc_slow_add(const struct nc_story *story);
u64 nc_slow_count(void);
bool nc_slow_read(u64 seq, struct nc_story *story);

static inline bool nc_is_slow(u64 ns)
{
	return unlikely(ns >= READ_ONCE(nc_slow_ns));
}

/* A route is a share of an event, and quick faults are a sum of some. */
static __always_inline bool nc_slow_wants(const struct nc_event *event)
{
	return event->origin != NC_ROUTE && event->origin != NC_QUICK_FAULTS &&
	       event->origin != NC_LAST_FAULTS && nc_is_slow(event->ns);
}

#endif
