/* SPDX-License-Identifier: GPL-2.0 */
/* The slow log, which keeps the latest events that took longer than a threshold. */
#ifndef NC_CORE_STATS_SLOW_H
#define NC_CORE_STATS_SLOW_H

#include <linux/time64.h>

#include "core/stats/counters.h"
#include "core/stats/detail.h"

#define NC_SLOW_EVENTS 1024
#define NC_MAX_SLOW_US (60 * USEC_PER_SEC)

extern unsigned int nc_slow_us;
extern u64 nc_slow_ns;
/* An event that is shorter than this is quick, and not slow. */
extern u64 nc_usual_ns;

int nc_slow_alloc(struct nc_ledger *ledger);
void nc_slow_changed(void);
u64 nc_slow_add(struct nc_slow_log *log, const struct nc_detail *detail);
u64 nc_slow_count(const struct nc_slow_log *log);
bool nc_slow_read(const struct nc_slow_log *log, u64 seq, struct nc_detail *detail);

/* A route is only a share of an event. */
static __always_inline bool nc_slow_wants(const struct nc_event *event)
{
	return event->type != NC_ROUTE && unlikely(event->ns >= READ_ONCE(nc_slow_ns));
}

/* slowest.c keeps the slowest events of any window, however many the log has dropped. */
struct nc_kept {
	u64 seq;		/* its number in the slow log */
	u64 round;		/* of the reading that collected it */
	struct nc_detail detail;
};

int nc_slowest_alloc(struct nc_ledger *ledger);
void nc_slowest_add(struct nc_slowest *slowest, const struct nc_detail *detail, u64 seq);

/* What the first returns, in the order of the log, lasts until the second. */
const struct nc_kept *nc_slowest_begin(struct nc_slowest *slowest, unsigned int *count);
void nc_slowest_end(struct nc_slowest *slowest);

#endif
