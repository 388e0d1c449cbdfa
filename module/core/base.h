/* SPDX-License-Identifier: GPL-2.0 */
/* Arithmetic that the whole module shares. */
#ifndef NC_CORE_BASE_H
#define NC_CORE_BASE_H

#include <linux/hash.h>
#include <linux/mm.h>

/* For a counter with one writer at a time, which readers load without a lock. */
static inline void nc_add(u64 *counter, u64 n)
{
	WRITE_ONCE(*counter, *counter + n);
}

/* A number of events or pages, and their time. */
struct nc_amount {
	u64 count, ns;
};

static __always_inline void nc_amount_add(struct nc_amount *amount, u64 count, u64 ns)
{
	nc_add(&amount->count, count);
	nc_add(&amount->ns, ns);
}

/* Adds a structure of u64 counters to another, and loads and stores each of them whole. */
static inline void nc_sum(void *sum, const void *counters, size_t size)
{
	const u64 *from = counters;
	u64 *to = sum;
	size_t i;

	for (i = 0; i < size / sizeof(u64); i++)
		nc_add(to + i, READ_ONCE(from[i]));
}

/* A product's low bits are poor, and regular inputs give regular outputs: mix twice. */
static inline u64 nc_mix(u64 value)
{
	value *= GOLDEN_RATIO_64;
	return (value ^ value >> 32) * GOLDEN_RATIO_64;
}

/* Tables that remember moves keep their age in ticks of 13 to 20 ms, which take no division. */
#define NC_TICK_SHIFT ilog2(HZ / 50)
#define nc_ticks() ((u32)(jiffies / BIT(NC_TICK_SHIFT)))
#define nc_ms_to_ticks(ms) ((u32)((u64)(ms) * HZ / MSEC_PER_SEC >> NC_TICK_SHIFT))

/* How far back such a table looks, in ticks. */
struct nc_window {
	u32 now, length;
};

#define NC_CLOCK_SHIFT 24

/* Nanoseconds per cycle of the clock, shifted. Without arm64's counter, a cycle is a nanosecond. */
extern u32 nc_clock_mult;

static __always_inline u64 nc_cycles_to_ns(u64 cycles)
{
	return mul_u64_u32_shr(cycles, nc_clock_mult, NC_CLOCK_SHIFT);
}

/* The fast clock may step back by a few nanoseconds. */
static inline u64 nc_since(u64 start_ns, u64 now_ns)
{
	return max_t(s64, now_ns - start_ns, 0);
}

struct nc_task_name {
	pid_t pid;		/* 0 if it is not known */
	char comm[TASK_COMM_LEN];
};

/* A majority vote finds the candidate that has more than half of the weight, if there is one. */
struct nc_vote {
	u32 leader, lead;
};

struct nc_task_vote {
	struct nc_vote pid;
	char comm[TASK_COMM_LEN];
};

void nc_vote_task(struct nc_task_vote *vote, pid_t pid, const char *comm, u64 ns);

#endif
