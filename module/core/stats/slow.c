// SPDX-License-Identifier: GPL-2.0
/* The slow-event ring. Writers never wait, for each other or for a reader. */
#include "core/stats/counters.h"
#include "core/stats/slow.h"
#include "core/tables.h"

#define NC_WRITING U64_MAX

static struct nc_slow_entry {
	u64 seq;		/* of the event in it, from 1 */
	struct nc_detail detail;
} *nc_ring __read_mostly;

unsigned int nc_slow_us = USEC_PER_MSEC;
u64 nc_slow_ns __read_mostly = NSEC_PER_MSEC;
static atomic64_t nc_last_seq ____cacheline_aligned;

int nc_slow_init(void)
{
	nc_ring = nc_table_alloc(NC_SLOW_EVENTS, sizeof(*nc_ring), NUMA_NO_NODE);
	return nc_ring ? 0 : -ENOMEM;
}

/* Each fault compares with nc_slow_ns, and so is spared the product. */
void nc_slow_changed(void)
{
	WRITE_ONCE(nc_slow_ns, (u64)nc_slow_us * NSEC_PER_USEC);
}

/* Returns the event's number. */
u64 nc_slow_add(const struct nc_detail *detail)
{
	u64 seq = atomic64_inc_return(&nc_last_seq);
	struct nc_slow_entry *entry = &nc_ring[seq % NC_SLOW_EVENTS];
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

u64 nc_slow_count(void)
{
	return atomic64_read(&nc_last_seq);
}

/* False if that event has been overwritten, or is still being written. */
bool nc_slow_read(u64 seq, struct nc_detail *detail)
{
	struct nc_slow_entry *entry = &nc_ring[seq % NC_SLOW_EVENTS];

	/* Pairs with the release in nc_slow_add(). */
	if (smp_load_acquire(&entry->seq) != seq)
		return false;
	/* A writer may overlap this; seq then shows it. */
	data_race(*detail = entry->detail);
	/* The copy must be complete before seq is checked again. */
	smp_rmb();
	return READ_ONCE(entry->seq) == seq;
}
