// SPDX-License-Identifier: GPL-2.0
/*
 * A batch against the row that it stands in for. One thread lives through faults with chance
 * facts. Each record goes straight to one row, and where it can, through a batch to another.
 */
#include <pthread.h>

#include "core/stats/batch.h"
#include "core/stats/draw.h"
#include "test.h"

#define FAULTS 200003
#define ADDRESS (64UL << PMD_SHIFT)
#define HERE 1

static struct nc_thread thread;
static u64 now_ns = 1;

static struct nc_process direct, batched;
static struct nc_batch batch;
static struct nc_draw draw;
static struct nc_batch_counts flushed;
static long nr_batched[NC_CLASSES], nr_pages, nr_fills;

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

static void flush(void)
{
	struct nc_batch_counts pending;

	if (nc_batch_take(&pending, &batch, &flushed))
		nc_row_charge_batch(&batched, &pending, HERE);
}

static void move(struct nc_tally folio)
{
	bool fails = seldom();
	u32 pages = BIT(folio.order);

	nc_call_start(&thread, BALANCER, NC_CALL_BALANCER | seldom() * NC_CALL_PHASED, now_ns);
	pass_time();
	if (!fails)
		add_folio(&thread, folio, now_ns);
	nc_call_finish(&thread, BALANCER, (struct nc_outcome) { !fails * pages, fails * pages },
		       now_ns);
}

static void hint(unsigned long address)
{
	struct nc_tally folio = TALLY(1, seldom() ? NC_CPU_ROUTES : below(4), seldom() ? 2 : HERE,
				      seldom() * THP_ORDER);

	nc_hint_seen(&thread, address + seldom() * BIT(PMD_SHIFT), folio.src, folio.order,
		     folio.src == HERE);
	thread.hint.futility = seldom() * NC_BY_CPUSET;
	if (folio.src == HERE || seldom())
		return;
	nc_hint_want(&thread, folio.dst, below(NC_DIRTY + 1));
	if (!seldom())
		move(folio);
}

/* The fast path makes its record from only some of the marks. That must change no count. */
static void check_fast_record(const struct nc_event *record)
{
	u32 marks = nc_counted_marks(&thread);
	struct nc_cost whole = {}, fast = {};
	struct nc_event event;

	if (marks != NC_MARK_HINT && marks != NC_MARK_FOLLOWUP)
		return;
	marks |= thread.fault.marks & (NC_MARK_LOCAL | NC_MARK_WANTED);
	event = nc_fault_record(&thread, NC_FAULT, marks, NC_MINOR, record->ns);
	nc_cost_add(&whole, record);
	nc_cost_add(&fast, &event);
	assert(!memcmp(&whole, &fast, sizeof(fast)) && !record->delays && !record->fault.offcpu);
	assert(event.fault.class == record->fault.class && event.pages == record->pages);
}

static void end_fault(void)
{
	const struct nc_event *record;

	nr_records = 0;
	nc_fault_finish(&thread, NC_MINOR, now_ns);
	record = find(NC_FAULT, 0);
	check_fast_record(record);
	if (!nc_is_batched(record, HERE))
		return;
	nr_batched[record->fault.class]++;
	nr_pages += record->fault.moved_pages;
	nc_row_charge(&direct, record);
	nc_batch_add(&batch, record);
}

TEST(a_batch_charges_what_its_records_would)
{
	srand48(first_seed());
	for (int i = 0; i < FAULTS; i++) {
		unsigned long address = ADDRESS + seldom() * PAGE;

		nr_records = 0;
		nc_fault_open(&thread, address, HERE, seldom() << below(NC_KIND_SHIFT + NC_KINDS) &
			      ~(NC_MARK_HINT | NC_MARK_LOCAL | NC_MARK_WANTED | NC_MARK_DELAYED |
				NC_MARK_GUEST));
		nc_fault_start(&thread, now_ns);
		pass_time();
		if (below(2))
			hint(address);
		end_fault();
		if (seldom())
			flush();
	}
	flush();

	EXPECT_EQ(0, memcmp(&direct.cost, &batched.cost, sizeof(batched.cost)));
	EXPECT_EQ(0, memcmp(&direct.futile, &batched.futile, sizeof(batched.futile)));
	EXPECT_EQ(0, direct.pinned.count + direct.no_huge.count);
	EXPECT_EQ(direct.weight, batched.weight);
	EXPECT_EQ(nr_pages, batched.cost.pages_migrated);
	/* Each sort of fault went through the batch. */
	EXPECT_GT(nr_pages, 0);
	EXPECT_GT(nr_batched[NC_MINOR], 0);
	EXPECT_GT(batched.futile.count, 0);
	for (int class = 0; class <= NC_FOLLOWUP; class++)
		EXPECT_GT(nr_batched[class], 0);
}

TEST(a_batch_votes_as_its_faults_would)
{
	batch.counts = (struct nc_batch_counts) {
		.cost.pages_migrated = 604, .pages_from = { [0] = 101, [3] = 503 }
	};
	batch.counts.futile[NC_BY_AFFINITY].count = 7;
	batch.counts.futile[NC_BY_POLICY].count = 11;
	flush();
	EXPECT_EQ(nc_flow(3, HERE), batched.flow.leader);
	EXPECT_FALSE(nc_flow_is_unsure(&batched));
	EXPECT_EQ(NC_BY_POLICY, batched.futility.leader);
	/* What has been flushed is not flushed again. */
	flush();
	EXPECT_EQ(604, batched.cost.pages_migrated);
}

static void first_touch(u64 ns)
{
	struct nc_event event = nc_fault_record(&thread, NC_FAULT, 0, NC_MINOR, ns);

	event.weight_ns = nc_draw(&draw, &event);
	nr_fills += nc_fills_batch(&batch, &event);
	nc_batch_add(&batch, &event);
}

TEST(a_batch_fills_once_for_each_step_of_its_time)
{
	/* The draws follow the time to within a period. */
	while (nc_causes_total(batch.counts.cost.fault_ns) < (101ULL << NC_MINOR_SHIFT) + nc_period_ns)
		first_touch(below(10007));
	EXPECT_EQ(101, nr_fills);
}

static void *keep_flushing(void *unused)
{
	while (READ_ONCE(now_ns))
		flush();
	return NULL;
}

TEST(a_reader_flushes_each_fault_once_while_the_cpu_goes_on)
{
	u64 spent_ns = 0;
	pthread_t reader;

	srand48(first_seed());
	ASSERT_EQ(0, pthread_create(&reader, NULL, keep_flushing, NULL));
	while (spent_ns < 3ULL << 32) {
		u64 ns = below(1009) ? below(100003) : below(50) * MS;

		spent_ns += ns;
		first_touch(ns);
	}
	WRITE_ONCE(now_ns, 0);
	pthread_join(reader, NULL);
	flush();
	EXPECT_EQ(spent_ns, nc_causes_total(batched.cost.fault_ns));
}

TEST_HARNESS_MAIN
