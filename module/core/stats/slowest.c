// SPDX-License-Identifier: GPL-2.0
/*
 * A window runs from one reading to a later one, and readers overlap. So each CPU keeps its
 * slowest events since the last reading by anyone, and a reading collects those. It then keeps
 * an event for as long as it is among the slowest of some window that ends now.
 */
#include <linux/mutex.h>
#include <linux/sort.h>

#include "core/stats/slow.h"

/* As many as a report lists. */
#define NC_PLACES_IN_WINDOW 5
/* Events in no order need about NC_PLACES_IN_WINDOW times the logarithm of the readings. */
#define NC_MAX_KEPT 128

struct nc_candidates {
	raw_spinlock_t lock;
	unsigned int count;
	struct nc_kept events[NC_PLACES_IN_WINDOW];
} ____cacheline_aligned;

struct nc_slowest {
	struct nc_candidates *cpus;
	struct mutex lock ____cacheline_aligned;	/* for the rest */
	u64 round;
	unsigned int count;
	struct nc_kept kept[NC_MAX_KEPT + NC_PLACES_IN_WINDOW];
};

int nc_slowest_alloc(struct nc_ledger *ledger)
{
	ledger->slowest = nc_table_alloc(ledger->tables, 1, sizeof(*ledger->slowest));
	if (!ledger->slowest)
		return -ENOMEM;
	mutex_init(&ledger->slowest->lock);
	return nc_sets_alloc(ledger->tables, ledger->slowest->cpus, nr_cpu_ids);
}

/* Preemption is off. */
void nc_slowest_add(struct nc_slowest *slowest, const struct nc_detail *detail, u64 seq)
{
	struct nc_candidates *own = &slowest->cpus[smp_processor_id()];
	struct nc_kept *event, *place = NULL;
	u64 least_ns = detail->latency_ns;
	unsigned long flags;

	raw_spin_lock_irqsave(&own->lock, flags);
	for (event = own->events; event < own->events + own->count; event++) {
		if (event->detail.latency_ns < least_ns) {
			least_ns = event->detail.latency_ns;
			place = event;
		}
	}
	if (own->count < NC_PLACES_IN_WINDOW)
		place = &own->events[own->count++];
	if (place) {
		place->seq = seq;
		place->detail = *detail;
	}
	raw_spin_unlock_irqrestore(&own->lock, flags);
}

/* How many events are slower, in the shortest window that has this one and ends now. */
static unsigned int nc_rank(const struct nc_slowest *slowest, const struct nc_kept *event)
{
	const struct nc_kept *other;
	unsigned int rank = 0;

	for (other = slowest->kept; other < slowest->kept + slowest->count; other++)
		rank += other->round >= event->round &&
			other->detail.latency_ns > event->detail.latency_ns;
	return rank;
}

/* Drops those that are in no window's first @places. */
static void nc_prune(struct nc_slowest *slowest, unsigned int places)
{
	unsigned int i = 0;

	while (i < slowest->count) {
		if (nc_rank(slowest, &slowest->kept[i]) >= places)
			slowest->kept[i] = slowest->kept[--slowest->count];
		else
			i++;
	}
}

static int nc_slower_first(const void *a, const void *b)
{
	const struct nc_kept *x = a, *y = b;

	return (x->detail.latency_ns < y->detail.latency_ns) -
	       (x->detail.latency_ns > y->detail.latency_ns);
}

static int nc_earlier_first(const void *a, const void *b)
{
	const struct nc_kept *x = a, *y = b;

	return (x->seq > y->seq) - (x->seq < y->seq);
}

/* Only events that get faster from reading to reading fill it. Their runners-up go first. */
static void nc_make_room(struct nc_slowest *slowest)
{
	unsigned int places;

	for (places = NC_PLACES_IN_WINDOW; places && slowest->count > NC_MAX_KEPT; places--)
		nc_prune(slowest, places);
	if (slowest->count <= NC_MAX_KEPT)
		return;
	sort(slowest->kept, slowest->count, sizeof(*slowest->kept), nc_slower_first, NULL);
	slowest->count = NC_MAX_KEPT;
}

const struct nc_kept *nc_slowest_begin(struct nc_slowest *slowest, unsigned int *count)
{
	int cpu;

	mutex_lock(&slowest->lock);
	slowest->round++;
	for_each_possible_cpu(cpu) {
		struct nc_candidates *own = &slowest->cpus[cpu];

		raw_spin_lock_irq(&own->lock);
		for (; own->count; slowest->count++) {
			slowest->kept[slowest->count] = own->events[--own->count];
			slowest->kept[slowest->count].round = slowest->round;
		}
		raw_spin_unlock_irq(&own->lock);
		nc_make_room(slowest);
		cond_resched();
	}
	nc_prune(slowest, NC_PLACES_IN_WINDOW);
	sort(slowest->kept, slowest->count, sizeof(*slowest->kept), nc_earlier_first, NULL);
	*count = slowest->count;
	return slowest->kept;
}

void nc_slowest_end(struct nc_slowest *slowest)
{
	mutex_unlock(&slowest->lock);
}
