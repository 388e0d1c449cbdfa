// SPDX-License-Identifier: GPL-2.0
/*
 * The sets of followed folios, each with a lock; core/fates.h has the method. Pages are
 * freed in interrupts too, so those are off under it. It nests outside a process set's.
 */
#include <linux/sched.h>
#include <linux/spinlock.h>

#include "sinks/fates.h"
#include "sinks/ticks.h"
#include "tables.h"

static struct nc_locked_fates {
	raw_spinlock_t lock;
	struct nc_fate_set table;
} ____cacheline_aligned *nc_fate_sets __read_mostly;

static unsigned int nc_nr_fate_sets __read_mostly;
unsigned int nc_fate_ms __read_mostly = 10 * MSEC_PER_SEC;
unsigned int nc_max_fates __read_mostly = 896 * NC_FATE_WAYS;

int nc_fates_init(void)
{
	unsigned int i;

	nc_nr_fate_sets = DIV_ROUND_UP(nc_max_fates, NC_FATE_WAYS);
	nc_max_fates = nc_nr_fate_sets * NC_FATE_WAYS;
	nc_fate_sets = nc_table_alloc(nc_nr_fate_sets, sizeof(*nc_fate_sets), NUMA_NO_NODE);
	if (!nc_fate_sets)
		return -ENOMEM;
	for (i = 0; i < nc_nr_fate_sets; i++)
		raw_spin_lock_init(&nc_fate_sets[i].lock);
	return 0;
}

void nc_fates_exit(void)
{
	vfree(nc_fate_sets);
}

/* Read it under the set's lock, so that no entry is younger. */
static struct nc_horizon nc_horizon_now(void)
{
	return (struct nc_horizon) { nc_ticks(), READ_ONCE(nc_fate_ms) / NC_TICK_MS };
}

/* One product spreads runs of frames more evenly than chance would. */
static struct nc_locked_fates *nc_set_of(unsigned long frame)
{
	return &nc_fate_sets[reciprocal_scale(hash_64(frame, 32), nc_nr_fate_sets)];
}

/* Counts the folios that have outlasted the horizon. With @forget, the rest stay pending. */
void nc_fates_sweep(bool forget)
{
	struct nc_locked_fates *set;
	struct nc_followed *way;

	for (set = nc_fate_sets; set < nc_fate_sets + nc_nr_fate_sets; set++) {
		raw_spin_lock_irq(&set->lock);
		for (way = set->table.ways; way < set->table.ways + NC_FATE_WAYS; way++) {
			nc_fate_age(way, nc_horizon_now());
			if (forget)
				way->tag = 0;
		}
		raw_spin_unlock_irq(&set->lock);
		cond_resched();
	}
}

static void nc_fates_enter(unsigned long frame, struct nc_followed folio)
{
	struct nc_locked_fates *set = nc_set_of(frame);
	unsigned long flags;

	folio.tag = nc_fate_tag(frame);
	raw_spin_lock_irqsave(&set->lock, flags);
	nc_fate_enter(&set->table, folio, nc_horizon_now());
	raw_spin_unlock_irqrestore(&set->lock, flags);
}

/* The balancer has brought a folio to @pfn, for the current process. */
void nc_fates_follow(unsigned long pfn, unsigned int order, u8 src, u8 dst)
{
	struct nc_followed folio = {
		.pages = BIT(order), .order = order, .tick = nc_ticks(), .pid = current->tgid,
		.src = src, .dst = dst,
	};

	nc_fate_begin(&folio);
	nc_fates_enter(nc_fate_frame(pfn, order), folio);
}

/* The caller owns the folio, here and below. Most are not followed, and cost no lock. */
bool nc_fates_have(unsigned long pfn, unsigned int order)
{
	unsigned long frame = nc_fate_frame(pfn, order);

	return nc_fate_find(&nc_set_of(frame)->table, frame);
}

/* It has moved within its node, as by compaction, which decides nothing. */
void nc_fates_carry(unsigned long old_pfn, unsigned long new_pfn, unsigned int order)
{
	unsigned long flags, frame = nc_fate_frame(old_pfn, order);
	struct nc_locked_fates *set = nc_set_of(frame);
	struct nc_followed *way, folio;

	raw_spin_lock_irqsave(&set->lock, flags);
	way = nc_fate_find(&set->table, frame);
	if (way) {
		folio = *way;
		way->tag = 0;
	}
	raw_spin_unlock_irqrestore(&set->lock, flags);
	if (way)
		nc_fates_enter(nc_fate_frame(new_pfn, order), folio);
}

void nc_fates_hint(unsigned long pfn, unsigned int order, bool local)
{
	unsigned long flags, frame = nc_fate_frame(pfn, order);
	struct nc_locked_fates *set = nc_set_of(frame);
	struct nc_followed *way;

	raw_spin_lock_irqsave(&set->lock, flags);
	way = nc_fate_find(&set->table, frame);
	if (way)
		nc_fate_hint(way, local, nc_horizon_now());
	raw_spin_unlock_irqrestore(&set->lock, flags);
}

void nc_fates_end(unsigned long pfn, unsigned int order, enum nc_fate fate)
{
	unsigned long flags, frame = nc_fate_frame(pfn, order);
	struct nc_locked_fates *set = nc_set_of(frame);
	struct nc_followed *way;

	raw_spin_lock_irqsave(&set->lock, flags);
	way = nc_fate_find(&set->table, frame);
	if (way)
		nc_fate_end(way, fate, order, nc_horizon_now());
	raw_spin_unlock_irqrestore(&set->lock, flags);
}
