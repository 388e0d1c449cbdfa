// SPDX-License-Identifier: GPL-2.0
/*
 * Remembers who took the last hint fault on each tracked folio. The kernel's own note will not do: a
 * local fault leaves it as it is, and a write after a move wipes it.
 *
 * Of the folios that share a place, the one with the lowest tag keeps it. So however much memory is
 * in use, some folios are followed from one scan to the next.
 */
#include "uses/uses.h"

#define NC_USERS_BITS 13
#define NC_TAG_BITS 20
#define NC_SECOND_BITS 14
/* Twice the longest time between two scans, by default. */
#define NC_KEEP_SECONDS 120

/* It is read and written whole, and so needs no lock. */
union nc_place {
	struct {
		u64 tag : NC_TAG_BITS, second : NC_SECOND_BITS, node : 8, tid : 22;
	};
	u64 word;
};

static u64 *nc_places __read_mostly;

int nc_users_init(void)
{
	nc_places = nc_table_alloc(&nc_tables, BIT(NC_USERS_BITS), sizeof(*nc_places));
	return nc_places ? 0 : -ENOMEM;
}

/*
 * The last user of the folio of @pages at @address, with a tid of 0 if none is known. Unless @node
 * is NUMA_NO_NODE, the current thread on that node takes its place.
 */
struct nc_user nc_last_user(const struct nc_area *area, unsigned long address, unsigned long pages, int node)
{
	unsigned long start = round_down(address, pages << PAGE_SHIFT);
	u64 hash = nc_mix(area->file ? nc_mix(area->file) + area->offset + start - area->start :
				       nc_mix(current->tgid) + start);
	u64 *place = &nc_places[hash >> (64 - NC_USERS_BITS)];
	union nc_place own = { { hash >> 24, jiffies / HZ, node, current->pid } }, last = { .word = READ_ONCE(*place) };
	bool stale = !last.tid || (unsigned int)(own.second - last.second) % BIT(NC_SECOND_BITS) > NC_KEEP_SECONDS;

	if (node != NUMA_NO_NODE && (stale || own.tag <= last.tag))
		WRITE_ONCE(*place, own.word);
	return own.tag == last.tag ? (struct nc_user) { last.tid, last.node } : (struct nc_user) {};
}
