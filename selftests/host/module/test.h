/* SPDX-License-Identifier: GPL-2.0 */
/* Stands in for the kernel and the statistics: it keeps the records that events emit. */
#ifndef NC_CORE_TEST_H
#define NC_CORE_TEST_H

#include <assert.h>

#include "../../harness/host.h"
#include "causes/delay.h"
#include "core/events/nonfault.h"
#include "core/events/slots.h"
#include "core/nodes.h"
#include "core/stats/emit.h"
#include "fates/set.h"
#include "phases/border.h"

#define PAGE (1UL << PAGE_SHIFT)
#define THP_ORDER (PMD_SHIFT - PAGE_SHIFT)
#define MS 1000000ULL

/* The kernel's numbers for these reasons mean nothing to the core. */
#define COMPACTION 0
#define SYSCALL 3
#define BALANCER 5

/* As EXPECT_EQ(), and says which case it was. */
#define EXPECT_IN(what, expected, seen) \
	EXPECT_EQ((long long)(expected), (long long)(seen)) TH_LOG("in: %s", what)

static struct record {
	struct nc_event event;
	u64 phase_ns[NC_PHASES];
	u64 causes[NC_CAUSES];
} records[64];

/* The tests give all times in nanoseconds. */
u32 nc_clock_mult = BIT(NC_CLOCK_SHIFT);

static int nr_records;
static int full_node = NUMA_NO_NODE, fragmented_node = NUMA_NO_NODE;

#define SLOT_BITS 13
#define SLOTS BIT(SLOT_BITS)

static const void *owners[SLOTS];
static unsigned long displaced[SLOTS];
static struct nc_thread slots[SLOTS];

static void __attribute__((__constructor__)) set_up(void)
{
	nc_cause_map_set(0);
	nc_slots = (struct nc_slots) { owners, slots, GOLDEN_RATIO_64, 64 - SLOT_BITS, displaced };
}

void nc_emit(struct nc_event *event)
{
	struct record *record = &records[nr_records++];

	assert(record < records + ARRAY_SIZE(records));
	*record = (struct record) { *event };
	nc_causes_add(record->causes, event);
	if (event->type == NC_MIGRATION && event->migration.phase_ns)
		memcpy(record->phase_ns, event->migration.phase_ns, sizeof(record->phase_ns));
}

bool nc_node_is_full(int node, unsigned long pages)
{
	return node == full_node;
}

bool nc_node_has_block(int node, unsigned int order)
{
	return node != fragmented_node;
}

static u64 fate_pages[NC_FATES], fate_variance;

void nc_fate_count(const struct nc_followed *folio, enum nc_fate fate, u32 pages, u64 variance)
{
	fate_pages[fate] += pages;
	fate_variance += variance;
}

/* As the probes do. */
static inline void end_nonfault(struct nc_thread *thread, enum nc_event_type type, u64 now_ns)
{
	struct nc_event event = nc_nonfault_end(thread, type, now_ns);

	nc_emit(&event);
}

static inline void pass_border(struct nc_thread *thread, enum nc_phase phase, u64 now_ns)
{
	if (nc_phase_is_border(thread, phase))
		nc_phase_enter(thread, phase, now_ns);
}

/* The @nth record of that type, from 0; NULL if there are fewer. */
static inline const struct nc_event *find(enum nc_event_type type, int nth)
{
	for (int i = 0; i < nr_records; i++)
		if (records[i].event.type == type && !nth--)
			return &records[i].event;
	return NULL;
}

static inline int count(enum nc_event_type type)
{
	int n = 0;

	while (find(type, n))
		n++;
	return n;
}

/* As the probe does. */
/* The order and the owners may be left out. */
#define TALLY(folios, ...) ((struct nc_tally) { folios, { { __VA_ARGS__ } } })

static inline void add_folio(struct nc_thread *thread, struct nc_tally folio, u64 now_ns)
{
	struct nc_call *call = nc_open_call(thread);

	if (!call) {
		nc_folio_untimed(folio);
		return;
	}
	pass_border(thread, NC_REMAP, now_ns);
	while (!nc_call_add_folio(call, folio))
		nc_call_make_room(thread, now_ns);
}

/* The property tests take the seeds from this one on. */
static inline long first_seed(void)
{
	return atol(getenv("SEED") ?: "1");
}

static inline unsigned int below(unsigned int limit)
{
	return lrand48() % limit;
}

#endif
