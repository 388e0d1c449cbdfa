// SPDX-License-Identifier: GPL-2.0
/*
 * Facts in any order, also in orders that no kernel gives. A stopwatch beside the
 * core says how much time, and how many pages, the records must add up to.
 */
#include "core/stats/rows.h"
#include "test.h"

#define SEEDS 2003
#define FACTS 503
#define ADDRESS (64UL << PMD_SHIFT)

/* What went in. */
static struct world {
	struct nc_thread thread;
	u64 now_ns, fault_start_ns;
	int depth;
	bool phased;
	u64 faults, fault_ns, calls, call_ns, scan_ns, hints, local_hints, folio_pages, moved_pages;
	u64 wanted_pages, granted_pages, pending_pages;
} in;

/* What came out. */
static struct sums {
	u64 faults, fault_ns, calls, call_ns, hints, local_hints, route_pages, stayed_pages;
	u64 route_ns, futile_ns, phase_ns, in_fault_ns, faults_migrate_ns, stall_ns, wait_ns;
	/* Unfinished faults and untimed calls are counted as losses, and charged to nobody. */
	u64 lost_hints, lost_ns, lost_pages;
	struct nc_process row;
} out;

static void sum_fault(const struct nc_event *event)
{
	const struct nc_fault_record *fault = &event->fault;
	bool hint = fault->class < NC_HINT_CLASSES;

	out.faults++;
	out.fault_ns += event->ns;
	out.hints += hint;
	out.local_hints += fault->local;
	out.faults_migrate_ns += fault->migrate_ns;
	if (event->type == NC_UNFINISHED_FAULT) {
		out.lost_hints += hint;
		out.lost_ns += fault->migrate_ns;
		out.lost_pages += fault->moved_pages;
	} else if (hint || fault->class == NC_FOLLOWUP) {
		out.stall_ns += event->ns;
	} else if (fault->class == NC_MIGRATION_WAIT) {
		out.wait_ns += event->ns;
	}
}

static void sum_call(const struct record *record)
{
	const struct nc_event *event = &record->event;

	out.calls++;
	out.call_ns += event->ns;
	out.futile_ns += event->src == NUMA_NO_NODE ? event->ns : 0;
	out.in_fault_ns += event->caller == NC_BY_FAULT ? event->ns : 0;
	out.stall_ns += event->caller == NC_BY_GUP ? event->ns : 0;
	out.lost_pages += event->type == NC_UNTIMED_MIGRATION ? event->pages : 0;
	for (int phase = 0; phase < NC_PHASES; phase++)
		out.phase_ns += record->phase_ns[phase];
}

static void sum_records(void)
{
	for (int i = 0; i < nr_records; i++) {
		const struct nc_event *event = &records[i].event;

		if (nc_is_charged(event))
			nc_row_charge(&out.row, event);
		switch (event->type) {
		case NC_FAULT:
		case NC_UNFINISHED_FAULT:
			sum_fault(event);
			break;
		case NC_MIGRATION:
		case NC_UNTIMED_MIGRATION:
			sum_call(&records[i]);
			break;
		case NC_ROUTE:
		case NC_UNTIMED_ROUTE:
			out.route_ns += event->ns;
			out.route_pages += event->pages;
			break;
		case NC_UNTIMED_HINT:
			out.hints++;
			out.local_hints += event->fault.local;
			break;
		case NC_SCAN:
			out.stall_ns += event->ns;
			break;
		case NC_STAYED:
			out.stayed_pages += event->pages;
			break;
		}
	}
	nr_records = 0;
}

static unsigned long any_address(void)
{
	return ADDRESS + below(2) * PAGE + !below(8) * BIT(PMD_SHIFT);
}

static unsigned int any_order(void)
{
	return below(4) ? 0 : THP_ORDER;
}

static void pass_time(void)
{
	u64 ns = below(50) ? below(100003) : below(2000) * MS;

	in.now_ns += ns;
	if (in.depth && in.depth <= NC_NESTING)
		in.call_ns += ns;
	nc_mark(&in.thread, below(8) ? 0 : NC_MARK_OFFCPU);
}

static void start_fault(void)
{
	nc_fault_open(&in.thread, any_address(), below(4), 0);
	nc_fault_start(&in.thread, in.now_ns);
	in.fault_start_ns = in.now_ns;
	in.faults++;
}

static void end_fault(void)
{
	assert(nc_fault_is_open(&in.thread) == !!in.fault_start_ns);
	if (!in.fault_start_ns)
		return;
	in.fault_ns += in.now_ns - in.fault_start_ns;
	in.fault_start_ns = 0;
	nc_fault_finish(&in.thread, NC_MINOR, in.now_ns);
}

static void mark(void)
{
	nc_mark(&in.thread, below(2) ? NC_MARK_WAIT : NC_MARK_THP);
}

static void hint(void)
{
	bool local = below(2);

	nc_hint_seen(&in.thread, any_address(), below(4), any_order(), local);
	in.hints++;
	in.local_hints += local;
	in.pending_pages = 0;
}

/* Asking again for a move that is still pending is the same wish. */
static void want(void)
{
	bool again = in.thread.move_pending;

	nc_hint_want(&in.thread, below(4), below(NC_OBSTACLES));
	if (in.hints && !again) {
		in.pending_pages = BIT(in.thread.hint.order);
		in.wanted_pages += in.pending_pages;
	}
}

static void start_call(void)
{
	bool balancer = below(2);

	if (in.depth > NC_NESTING + 1)
		return;
	in.depth++;
	assert(nc_call_start(&in.thread, balancer ? BALANCER : SYSCALL,
			     balancer * NC_CALL_BALANCER | in.phased * NC_CALL_PHASED,
			     in.now_ns) == (in.depth <= NC_NESTING));
}

static void border(void)
{
	pass_border(&in.thread, below(NC_PHASES), in.now_ns);
}

static void folios(void)
{
	for (int i = below(8); i >= 0; i--) {
		struct nc_tally folio = TALLY(1, below(3), below(3), any_order());

		add_folio(&in.thread, folio, in.now_ns);
		in.folio_pages += BIT(folio.order);
		pass_time();
	}
}

static void end_call(void)
{
	const struct nc_call *call = nc_open_call(&in.thread);
	u32 pages = below(2) * below(1009);

	if (pages && call && call->reason == BALANCER && in.thread.move_pending)
		in.granted_pages += in.pending_pages;
	nc_call_finish(&in.thread, call ? call->reason : SYSCALL, (struct nc_outcome) { pages },
		       in.now_ns);
	in.depth -= !!in.depth;
	in.calls++;
	in.moved_pages += pages;
}

static void scan(void)
{
	u64 ns = below(100003);
	struct nc_event event = nc_new_event(NC_SCAN, ns, 0);

	nc_emit(&event);
	in.scan_ns += ns;
}

static void live(long seed)
{
	static void (*const facts[])(void) = {
		start_fault, end_fault, end_fault, mark, hint, want, start_call, border, folios,
		end_call, end_call, scan,
	};

	srand48(seed);
	in = (struct world) { .now_ns = 1 + below(1000), .phased = below(2) };
	out = (struct sums) {};
	for (int i = 0; i < FACTS || in.depth; i++) {
		pass_time();
		(i < FACTS ? facts[below(ARRAY_SIZE(facts))] : end_call)();
		sum_records();
	}
	nc_thread_finish(&in.thread);
	sum_records();
}

TEST(nothing_is_lost_or_counted_twice)
{
	const struct nc_cost *cost = &out.row.cost;
	u64 in_fault_ns = 0, lost_ns = 0, futile_ns = 0, stayed_pages = 0;
	char what[32];

	for (long seed = first_seed(); seed < first_seed() + SEEDS; seed++) {
		snprintf(what, sizeof(what), "SEED=%ld", seed);
		live(seed);

		EXPECT_IN(what, in.faults, out.faults);
		EXPECT_IN(what, in.fault_ns, out.fault_ns);
		EXPECT_IN(what, in.hints, out.hints);
		EXPECT_IN(what, in.local_hints, out.local_hints);
		EXPECT_IN(what, in.wanted_pages, in.granted_pages + out.stayed_pages);

		EXPECT_IN(what, in.calls, out.calls);
		EXPECT_IN(what, in.call_ns, out.call_ns);
		EXPECT_IN(what, in.call_ns, out.route_ns + out.futile_ns);
		EXPECT_IN(what, in.phased ? in.call_ns : 0, out.phase_ns);
		EXPECT_IN(what, in.folio_pages, out.route_pages);
		EXPECT_IN(what, out.in_fault_ns, out.faults_migrate_ns);

		EXPECT_IN(what, out.stall_ns, cost->stall_ns);
		EXPECT_IN(what, out.wait_ns, cost->wait_ns);
		EXPECT_IN(what, in.scan_ns, cost->scan_ns);
		EXPECT_IN(what, in.call_ns, cost->migrate_ns + out.lost_ns);
		EXPECT_IN(what, in.moved_pages, cost->pages_migrated + out.lost_pages);
		EXPECT_IN(what, in.hints, cost->hint_faults + out.lost_hints);
		if (_metadata->exit_code != KSFT_PASS)
			return;

		in_fault_ns += out.in_fault_ns;
		lost_ns += out.lost_ns;
		futile_ns += out.futile_ns;
		stayed_pages += out.stayed_pages;
	}
	/* The rarer terms were not all 0. */
	EXPECT_GT(in_fault_ns, lost_ns);
	EXPECT_GT(lost_ns, 0);
	EXPECT_GT(futile_ns, 0);
	EXPECT_GT(stayed_pages, 0);
}

TEST_HARNESS_MAIN
