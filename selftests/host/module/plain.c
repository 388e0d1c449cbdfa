// SPDX-License-Identifier: GPL-2.0
/*
 * The short cuts against the records that they stand in for. One thread lives through
 * faults with chance facts, and a copy of it takes each short cut that says it applies.
 */
#include <pthread.h>

#include "core/plain.h"
#include "test.h"

#define FAULTS 200003
#define ADDRESS (64UL << PMD_SHIFT)
#define HERE 1

static struct nc_thread thread;
static u64 now_ns = 1;

/* What the records charge, and what the dues pay, for the faults that have a short cut. */
static struct nc_process charged, paid;
static struct nc_dues dues, dues_paid;
static long nr_ordinary, nr_followups, nr_hints[NC_HINT_CLASSES], nr_pages, nr_moves;

static bool seldom(void)
{
	return !below(11);
}

static void pass_time(void)
{
	now_ns += 1 + (seldom() ? below(700) * MS : below(100003));
	if (!seldom() || !seldom())
		return;
	nc_thread_leave(&thread, NC_PREEMPTED, now_ns);
	nc_thread_arrive(&thread, now_ns += 1009);
}

static void pay(void)
{
	struct nc_dues unpaid;

	nc_dues_take(&unpaid, &dues, &dues_paid);
	nc_row_pay(&paid, &unpaid, HERE);
}

static void add_page(struct nc_tally folio)
{
	struct nc_thread copy = thread;
	bool plain = nc_call_awaits_page(&copy) && !folio.order;

	add_folio(&thread, folio, now_ns);
	if (!plain)
		return;
	nc_plain_page(&copy, folio);
	assert(!memcmp(&copy.call, &thread.call, offsetof(struct nc_call, tallies)));
}

static void end_call(struct nc_outcome outcome)
{
	struct nc_thread copy = thread;
	struct nc_tally tally = copy.call.tallies[0];
	u64 ns = nc_plain_move_ns(&copy, now_ns);
	const struct nc_event *route = &records[0].event, *call = &records[1].event;

	nr_records = 0;
	nc_call_finish(&thread, BALANCER, outcome, now_ns);
	if (!nc_is_one_page(outcome) || !nc_move_is_plain(&copy))
		return;
	nr_moves++;
	nc_plain_move(&copy, ns);
	assert(nr_records == 2 && route->origin == NC_ROUTE && route->ns == ns);
	assert(route->pages == 1 && route->src == tally.src && route->dst == tally.dst);
	assert(call->caller == NC_BY_FAULT && call->ns == ns && !call->delays && !nc_is_charged(call));
	assert(!call->migration.unplaced_pages && !call->migration.phase_ns);
	/* A call that has ended is of no more use. */
	copy.call = thread.call;
	copy.call_since_ns = thread.call_since_ns;
	assert(!memcmp(&copy, &thread, sizeof(copy)));
}

static void move(struct nc_tally folio)
{
	u32 pages = BIT(folio.order);

	nc_call_start(&thread, BALANCER, NC_CALL_BALANCER | seldom() * NC_CALL_PHASED, now_ns);
	pass_time();
	if (seldom()) {
		nc_call_start(&thread, COMPACTION, 0, now_ns);
		pass_time();
		end_call((struct nc_outcome) { 1 });
	}
	if (seldom()) {
		end_call((struct nc_outcome) { 0, pages });
		return;
	}
	add_page(folio);
	pass_time();
	end_call((struct nc_outcome) { pages });
}

static void hint(unsigned long address)
{
	struct nc_tally folio = { 1, seldom() ? NC_INFLOWS : below(4), seldom() ? 2 : HERE,
				  seldom() * THP_ORDER };

	nc_hint_seen(&thread, address + seldom() * BIT(PMD_SHIFT), folio.src, folio.order,
		     folio.src == HERE);
	thread.hint.futility = seldom() * NC_BY_CPUSET;
	if (folio.src == HERE || seldom())
		return;
	nc_hint_want(&thread, folio.dst, below(NC_DIRTY + 1));
	if (!seldom())
		move(folio);
}

static void end_fault(void)
{
	u64 ns = now_ns - thread.fault.start_ns;
	const struct nc_event *record = &records[0].event;
	bool is_hint = nc_in_hint_fault(&thread);
	struct nc_thread copy;
	struct nc_event plain;

	if (is_hint)
		nc_hint_settle(&thread);
	copy = thread;
	nr_records = 0;
	nc_fault_finish(&thread, NC_MINOR, now_ns, 0);
	if (nc_fault_is_ordinary(&copy) && nc_quick_fits(&copy, ns)) {
		nr_ordinary++;
		nc_quick_keep(&copy, ns);
		nc_fault_close(&copy);
		assert(record->fault.class == NC_MINOR && record->fault.kind == NC_ANON);
		assert(!nc_is_charged(record));
	} else if (nc_hint_is_plain(&copy) || nc_followup_is_plain(&copy)) {
		plain = nc_plain_fault(&copy, is_hint, ns);
		++*(is_hint ? &nr_hints[plain.fault.class] : &nr_followups);
		nr_pages += plain.fault.moved_pages;
		assert(record->fault.class == plain.fault.class && record->fault.kind == NC_KINDS);
		nc_row_charge(&charged, record);
		nc_dues_add(&dues, &plain);
	} else {
		return;
	}
	assert(nr_records == 1 && record->ns == ns && record->pages == 1);
	assert(!record->delays && !record->fault.offcpu && !memcmp(&copy, &thread, sizeof(copy)));
}

TEST(short_cuts_say_what_the_records_say)
{
	srand48(first_seed());
	for (int i = 0; i < FAULTS; i++) {
		unsigned long address = ADDRESS + seldom() * PAGE;

		nr_records = 0;
		nc_fault_open(&thread, address, HERE, seldom() << below(NC_KIND_SHIFT + NC_KINDS) &
			      ~(NC_MARK_HINT | NC_MARK_LOCAL | NC_MARK_WANTED | NC_MARK_DELAYED |
				NC_MARK_OFFCPU | NC_MARK_GUEST));
		nc_fault_start(&thread, now_ns);
		pass_time();
		if (below(2))
			hint(address);
		end_fault();
		if (seldom())
			pay();
	}
	pay();

	EXPECT_EQ(0, memcmp(&charged.cost, &paid.cost, sizeof(paid.cost)));
	EXPECT_EQ(0, memcmp(charged.troubles, paid.troubles, sizeof(paid.troubles)));
	EXPECT_EQ(charged.weight, paid.weight);
	EXPECT_EQ(nr_pages, paid.cost.pages_migrated);
	/* Each short cut was taken. */
	EXPECT_GT(nr_ordinary, 0);
	EXPECT_GT(nr_followups, 0);
	EXPECT_GT(nr_moves, 0);
	EXPECT_GT(paid.troubles[NC_T_FUTILE].count, 0);
	for (int class = 0; class < NC_HINT_CLASSES; class++)
		EXPECT_GT(nr_hints[class], 0);
}

TEST(dues_vote_as_their_faults_would)
{
	dues = (struct nc_dues) { .pages = { [0] = 101, [3] = 503 } };
	dues.futile[NC_BY_AFFINITY].count = 7;
	dues.futile[NC_BY_POLICY].count = 11;
	pay();
	EXPECT_EQ(3, paid.flow_src);
	EXPECT_EQ(HERE, paid.flow_dst);
	EXPECT_FALSE(nc_flow_is_unsure(&paid));
	EXPECT_EQ(NC_BY_POLICY, paid.futility);
	/* What has been paid is not paid again. */
	pay();
	EXPECT_EQ(604, paid.cost.pages_migrated);
}

static void *take_quick(void *sum)
{
	while (READ_ONCE(now_ns))
		*(u64 *)sum += nc_quick_take(&thread);
	return NULL;
}

/* Past the 32 bits in which the taken part is kept. */
TEST(a_reader_and_the_thread_take_each_quick_fault_once)
{
	u64 spent_ns = 0, read_ns = 0, flushed_ns = 0;
	pthread_t reader;

	srand48(first_seed());
	ASSERT_EQ(0, pthread_create(&reader, NULL, take_quick, &read_ns));
	while (spent_ns < 3ULL << 32) {
		u64 ns = below(1009) ? below(100003) : below(50) * MS;

		spent_ns += ns;
		nc_quick_add(&thread, ns);
		flushed_ns += nr_records ? records[--nr_records].event.ns : 0;
	}
	WRITE_ONCE(now_ns, 0);
	pthread_join(reader, NULL);
	EXPECT_EQ(spent_ns, read_ns + flushed_ns + nc_quick_take(&thread));
}

TEST_HARNESS_MAIN
