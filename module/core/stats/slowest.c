// SPDX-License-Identifier: GPL-2.0
/*
 * A window runs from one reading to a later one, and readers overlap. So each CPU keeps its
 * slowest events since the last reading by anyone, and a reading collects those. It then keeps
 * an event for as long as it is among the slowest of some window that ends now.
 */
#include <linux/mutex.h>
#include <linux/sort.h>

#include "core/stats/slow.h"
#include "core/tables.h"

/* As many as a report lists. */
#define NC_PLACES_IN_WINDOW 5
/* Events in no order need about NC_PLACES_IN_WINDOW times the logarithm of the readings. */
#define NC_MAX_KEPT 128

static struct nc_candidates {
	raw_spinlock_t lock;
	unsigned int count;
	struct nc_kept events[NC_PLACES_IN_WINDOW];
} ____cacheline_aligned *nc_candidates __read_mostly;

static DEFINE_MUTEX(nc_kept_lock);
static struct nc_kept *nc_kept;
static unsigned int nc_nr_kept;
static u64 nc_round;

int nc_slowest_init(void)
{
	nc_kept = nc_table_alloc(NC_MAX_KEPT + NC_PLACES_IN_WINDOW, sizeof(*nc_kept), NUMA_NO_NODE);
	return nc_kept ? nc_sets_alloc(nc_candidates, nr_cpu_ids) : -ENOMEM;
}

/* Preemption is off. */
void nc_slowest_add(const struct nc_detail *detail, u64 seq)
{
	struct nc_candidates *own = &nc_candidates[smp_processor_id()];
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
static unsigned int nc_rank(const struct nc_kept *event)
{
	const struct nc_kept *other;
	unsigned int rank = 0;

	for (other = nc_kept; other < nc_kept + nc_nr_kept; other++)
		rank += other->round >= event->round &&
			other->detail.latency_ns > event->detail.latency_ns;
	return rank;
}

/* Drops those that are in no window's first @places. */
static void nc_prune(unsigned int places)
{
	unsigned int i = 0;

	while (i < nc_nr_kept) {
		if (nc_rank(&nc_kept[i]) >= places)
			nc_kept[i] = nc_kept[--nc_nr_kept];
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
static void nc_make_room(void)
{
	unsigned int places;

	for (places = NC_PLACES_IN_WINDOW; places && nc_nr_kept > NC_MAX_KEPT; places--)
		nc_prune(places);
	if (nc_nr_kept <= NC_MAX_KEPT)
		return;
	sort(nc_kept, nc_nr_kept, sizeof(*nc_kept), nc_slower_first, NULL);
	nc_nr_kept = NC_MAX_KEPT;
}

const struct nc_kept *nc_slowest_begin(unsigned int *count)
{
	int cpu;

	mutex_lock(&nc_kept_lock);
	nc_round++;
	for_each_possible_cpu(cpu) {
		struct nc_candidates *own = &nc_candidates[cpu];

		raw_spin_lock_irq(&own->lock);
		for (; own->count; nc_nr_kept++) {
			nc_kept[nc_nr_kept] = own->events[--own->count];
			nc_kept[nc_nr_kept].round = nc_round;
		}
		raw_spin_unlock_irq(&own->lock);
		nc_make_room();
	}
	nc_prune(NC_PLACES_IN_WINDOW);
	sort(nc_kept, nc_nr_kept, sizeof(*nc_kept), nc_earlier_first, NULL);
	*count = nc_nr_kept;
	return nc_kept;
}

void nc_slowest_end(void)
{
	mutex_unlock(&nc_kept_lock);
}
