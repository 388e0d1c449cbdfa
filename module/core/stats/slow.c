// SPDX-License-Identifier: GPL-2.0
/* The slow-event ring. Writers never wait, for each other or for a reader. */
#include "core/stats/slow.h"

#define NC_WRITING U64_MAX

struct nc_slow_entry {
	u64 seq;		/* of the event in it, from 1 */
	struct nc_detail detail;
};

struct nc_slow_log {
	atomic64_t last_seq;
	struct nc_slow_entry ring[NC_SLOW_EVENTS] ____cacheline_aligned;
};

unsigned int nc_slow_us = USEC_PER_MSEC;
u64 nc_slow_ns __read_mostly = NSEC_PER_MSEC, nc_usual_ns __read_mostly = NSEC_PER_MSEC;

int nc_slow_alloc(struct nc_ledger *ledger)
{
	ledger->slow_log = nc_table_alloc(ledger->tables, 1, sizeof(*ledger->slow_log));
	return ledger->slow_log ? 0 : -ENOMEM;
}

/* Each fault compares with one of these, and so is spared the arithmetic. */
void nc_slow_changed(void)
{
	WRITE_ONCE(nc_slow_ns, (u64)nc_slow_us * NSEC_PER_USEC);
	WRITE_ONCE(nc_usual_ns, min_t(u64, nc_slow_ns, BIT_ULL(NC_QUICK_SHIFT)));
}

/* Returns the event's number. */
u64 nc_slow_add(struct nc_slow_log *log, const struct nc_detail *detail)
{
	u64 seq = atomic64_inc_return(&log->last_seq);
	struct nc_slow_entry *entry = &log->ring[seq % NC_SLOW_EVENTS];
	u64 old = READ_ONCE(entry->seq);

	/* The ring has gone full circle under one of two writers. */
	if (old > seq || cmpxchg(&entry->seq, old, NC_WRITING) != old) {
		nc_lose(NC_SLOW_LOG_BUSY);
		return seq;
	}
	/* A reader that overlaps this sees seq change, and drops its copy. */
	data_race(entry->detail = *detail);
	/* Pairs with the acquire in nc_slow_read(). */
	smp_store_release(&entry->seq, seq);
	return seq;
}

u64 nc_slow_count(const struct nc_slow_log *log)
{
	return atomic64_read(&log->last_seq);
}

/* False if that event has been overwritten, or is still being written. */
bool nc_slow_read(const struct nc_slow_log *log, u64 seq, struct nc_detail *detail)
{
	const struct nc_slow_entry *entry = &log->ring[seq % NC_SLOW_EVENTS];

	/* Pairs with the release in nc_slow_add(). */
	if (smp_load_acquire(&entry->seq) != seq)
		return false;
	/* A writer may overlap this; seq then shows it. */
	data_race(*detail = entry->detail);
	/* The copy must be complete before seq is checked again. */
	smp_rmb();
	return READ_ONCE(entry->seq) == seq;
}
