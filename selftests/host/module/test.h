/* SPDX-License-Identifier: GPL-2.0 */
/* Stands in for the kernel and the sinks: it keeps the records that the core emits. */
#ifndef NC_CORE_TEST_H
#define NC_CORE_TEST_H

#include <assert.h>

#include "../../harness/host.h"
#include "core/chores.h"
#include "core/fault.h"
#include "core/hint.h"
#include "core/migration.h"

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

static int nr_records;
static int full_node = NUMA_NO_NODE, fragmented_node = NUMA_NO_NODE;

static void __attribute__((__constructor__)) tell_all(void)
{
	nc_telling_set(0, true);
}

void nc_emit(const struct nc_event *event)
{
	struct record *record = &records[nr_records++];

	assert(record < records + ARRAY_SIZE(records));
	*record = (struct record) { *event };
	nc_causes_add(record->causes, event->delays, event->ns);
	if (event->origin == NC_MIGRATION && event->migration.phase_ns)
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

/* The tests have one thread that migrates. */
static struct nc_call shelf;
static bool shelf_is_used, shelf_is_refused;

bool nc_call_shelve(const struct nc_thread *thread)
{
	shelf = thread->call;
	shelf_is_used = !shelf_is_refused;
	return shelf_is_used;
}

bool nc_call_unshelve(struct nc_thread *thread)
{
	if (!shelf_is_used)
		return false;
	thread->call = shelf;
	shelf_is_used = false;
	return true;
}

/* The @nth record of that origin, from 0; NULL if there are fewer. */
static inline const struct nc_event *find(enum nc_origin origin, int nth)
{
	for (int i = 0; i < nr_records; i++)
		if (records[i].event.origin == origin && !nth--)
			return &records[i].event;
	return NULL;
}

static inline int count(enum nc_origin origin)
{
	int n = 0;

	while (find(origin, n))
		n++;
	return n;
}

/* As the probe does. */
static inline void add_folio(struct nc_thread *thread, struct nc_tally folio, u64 now_ns)
{
	struct nc_call *call = nc_open_call(thread);

	if (!call) {
		nc_folio_untimed(folio);
		return;
	}
	if (nc_call_is_border(call, NC_REMAP))
		nc_call_enter(thread, call, NC_REMAP, now_ns);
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
