/* SPDX-License-Identifier: GPL-2.0 */
/*
 * core/ turns facts into finished records, with plain functions: it reads no
 * clock, takes no lock and knows no hook. Of the kernel it uses only the types
 * and macros of these two headers, so the tests also build it on the host.
 */
#ifndef NC_CORE_BASE_H
#define NC_CORE_BASE_H

#include <linux/hash.h>
#include <linux/mm.h>

/* For a counter with one writer at a time, which readers load without a lock. */
static inline void nc_add(u64 *counter, u64 n)
{
	WRITE_ONCE(*counter, *counter + n);
}

/* Some events or pages, and their time. */
struct nc_amount {
	u64 count, ns;
};

static __always_inline void nc_pages_add(struct nc_amount *amount, u64 pages, u64 ns)
{
	nc_add(&amount->count, pages);
	nc_add(&amount->ns, ns);
}

static __always_inline void nc_amount_add(struct nc_amount *amount, u64 ns)
{
	nc_pages_add(amount, 1, ns);
}

/* Adds a structure of u64 counters to another, and loads each of them whole. */
static inline void nc_sum(void *sum, const void *counters, size_t size)
{
	const u64 *from = counters;
	u64 *to = sum;
	size_t i;

	for (i = 0; i < size / sizeof(u64); i++)
		to[i] += READ_ONCE(from[i]);
}

/* A product's low bits are poor, and regular inputs give regular outputs: mix twice. */
static inline u64 nc_mix(u64 value)
{
	value *= GOLDEN_RATIO_64;
	return (value ^ value >> 32) * GOLDEN_RATIO_64;
}

/* The tables that remember moves tell their age in ticks of this length. */
#define NC_TICK_MS 20

/* The fast clock may step back by a few nanoseconds. */
static inline u64 nc_since(u64 start_ns, u64 now_ns)
{
	return max_t(s64, now_ns - start_ns, 0);
}

#endif
