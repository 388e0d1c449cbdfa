// SPDX-License-Identifier: GPL-2.0
/* A thread's life is told step by step, and each event must get its own time by cause. */
#include "causes/holder.h"
#include "test.h"

#define STEP (1000ULL << NC_UNIT_SHIFT)
#define ADDRESS (64UL << PMD_SHIFT)

static struct nc_thread thread;
static u64 now_ns;

/* A capital opens a span, and the small letter closes it. */
static void tell(char fact)
{
	static const char spans[] = "RCNrcn", leaves[] = "psi";

	if (strchr(spans, fact)) {
		int i = strchr(spans, fact) - spans;

		(i < 3 ? nc_span_begin : nc_span_end)(&thread, NC_RECLAIM + i % 3, now_ns);
		return;
	}
	/* It is preempted, sleeps, or sleeps as for I/O. */
	if (strchr(leaves, fact)) {
		if (nc_can_be_delayed(&thread))
			nc_thread_leave(&thread, strchr(leaves, fact) - leaves, now_ns);
		return;
	}
	switch (fact) {
	case '(':
		nc_fault_open(&thread, ADDRESS, 0, 0);
		nc_fault_start(&thread, now_ns);
		break;
	case ')':
		nc_fault_finish(&thread, NC_MINOR, now_ns);
		break;
	case '[':
		nc_call_start(&thread, SYSCALL, 0, now_ns);
		break;
	case ']':
		nc_call_finish(&thread, SYSCALL, (struct nc_outcome) {}, now_ns);
		break;
	case '{':
		nc_nonfault_start(&thread, NC_COLLAPSE, NULL, now_ns);
		break;
	case '}':
		end_nonfault(&thread, NC_COLLAPSE, now_ns);
		break;
	case '<':
		nc_throttle_start(&thread, NC_OTHER_SLEEP, now_ns);
		break;
	case '>':
		nc_throttle_finish(&thread, now_ns);
		break;
	case 'm':	/* it is about to wait for mmap_lock */
		nc_mark(&thread, NC_MARK_MMAP_LOCK);
		break;
	case 'w':	/* it is woken, or woken by the holder of a page */
	case 'h':
		if (nc_is_asleep(&thread))
			nc_thread_wake(&thread, fact == 'h', now_ns);
		break;
	case 'a':	/* it arrives on a CPU */
		if (thread.causes.away)
			nc_thread_arrive(&thread, now_ns);
		break;
	default:
		assert(fact == '.');
		now_ns += STEP;
	}
}

/* Only a dot takes time. Returns the causes of the @nth record of that type. */
static const u64 *play(const char *facts, enum nc_event_type type, int nth)
{
	thread = (struct nc_thread) {};
	nr_records = 0;
	for (now_ns = 5 * STEP; *facts;)
		tell(*facts++);
	return ((const struct record *)find(type, nth))->causes;
}

TEST(each_step_has_one_cause)
{
	static const struct {
		const char *facts;
		/* Steps of runqueue, mmap_lock, page_lock, io, reclaim, compaction, and so on. */
		const char *steps;
		enum nc_event_type type;
		int nth;
	} cases[] = {
		{ "(...)", "000000003" },
		{ "(.p..a.)", "200000002" },
		{ "(s...w.a..)", "100000032" },
		{ "(ms...w.a)", "130000000" },
		{ "(i..wa)", "000200000" },
		{ "(i..ha)", "002000000" },
		/* The wait for mmap_lock is the next sleep, and only that. */
		{ "(mp.as..was...wa)", "120000030" },
		/* A sleep whose wake-up was missed is no wait for a CPU. */
		{ "(s..a)", "000000020" },
		{ "(i..a)", "000200000" },
		/* A span has its sleeps and the spans inside it, but no wait for a CPU. */
		{ "(.R.i..h.a.r.)", "100040002" },
		{ "(C.N..n.c.N.n)", "000004101" },
		/* Nothing carries over from before a fault. */
		{ "R..rm(s.wa)", "000000010" },
		{ "(s..wa(.)", "000000001" },
		{ "(s..wa)(.)", "000000001", NC_FAULT, 1 },
		/* A call has its own part of its fault's, without that of a call inside it. */
		{ "(p.a[.s..wa].)", "100000022" },
		{ "(p.a[.s..wa].)", "000000021", NC_MIGRATION },
		{ "C...[.p.a]..c", "100001000", NC_MIGRATION },
		{ "[.C..[...p.a].c]", "100003000", NC_MIGRATION },
		{ "[.C..[...p.a].c]", "000003001", NC_MIGRATION, 1 },
		{ "(s...wa{.C..cms.wa}", "010002001", NC_COLLAPSE },
		{ "p.a<s...w.a>", "100000030", NC_THROTTLE },
		{ "(.<s...w.a>)", "100000031" },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		const u64 *causes = play(cases[i].facts, cases[i].type, cases[i].nth);

		for (int cause = 0; cause < NC_UNKNOWN; cause++)
			EXPECT_IN(cases[i].facts, (cases[i].steps[cause] - '0') * STEP,
				  causes[cause]);
	}
}

TEST(a_missing_probe_makes_unknown_what_would_get_its_time)
{
	const u64 *causes;

	nc_cause_map_set(BIT(NC_MMAP_LOCK));
	causes = play("(.s..w.ai...wa)", NC_FAULT, 0);
	EXPECT_EQ(2 * STEP, causes[NC_UNKNOWN]);
	EXPECT_EQ(3 * STEP, causes[NC_IO]);
	EXPECT_EQ(STEP, causes[NC_RUNNING]);
	nc_cause_map_set(BIT(NC_RUNQUEUE));
	EXPECT_EQ(3 * STEP, play("(...)", NC_FAULT, 0)[NC_UNKNOWN]);
}

TEST(a_sleep_of_hours_keeps_its_cause)
{
	play("()(s", NC_FAULT, 0);
	now_ns += 36000 * NSEC_PER_SEC;
	tell('w');
	tell('a');
	tell(')');
	EXPECT_EQ(36000 * NSEC_PER_SEC,
		  ((const struct record *)find(NC_FAULT, 1))->causes[NC_OTHER_SLEEP]);
}

TEST(kinds)
{
	static const struct {
		u32 marks;
		enum nc_kind kind;
	} cases[] = {
		{ 0, NC_ANON },
		{ NC_MARK_PRESENT, NC_OTHER },
		{ NC_MARK_PRESENT | NC_MARK_KIND(NC_COW), NC_COW },
		{ NC_MARK_KIND(NC_COW) | NC_MARK_KIND(NC_COW_THP), NC_COW_THP },
		{ NC_MARK_KIND(NC_COW) | NC_MARK_KIND(NC_SWAP), NC_SWAP },
		{ NC_MARK_KIND(NC_FILE) | NC_MARK_KIND(NC_USERFAULT), NC_USERFAULT },
		{ NC_MARK_KIND(NC_SWAP) | NC_MARK_WAIT, NC_KINDS },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		play("()(", NC_FAULT, 0);
		nc_mark(&thread, cases[i].marks);
		tell(')');
		EXPECT_EQ(cases[i].kind, find(NC_FAULT, 1)->fault.kind);
	}
}

static struct nc_releases releases;

static pid_t holder_after(const void *lock, u32 at, pid_t pid)
{
	nc_releases_add(&releases, &(struct nc_release) { lock, at, { { pid } } });
	return nc_longest_holder(&releases, &thread,
				 &(struct nc_lock_wait) { 100, 100, NC_MMAP_LOCK }).task.pid;
}

TEST(the_longest_hold_is_blamed)
{
	EXPECT_EQ(0, holder_after(&thread, 99, 1));
	EXPECT_EQ(0, holder_after(&now_ns, 170, 2));
	EXPECT_EQ(3, holder_after(&thread, 180, 3));
	/* The writer that woke it. */
	EXPECT_EQ(3, holder_after(&thread, 200, 4));
	EXPECT_EQ(3, holder_after(&thread, 900, 5));
	for (int i = 0; i < 3; i++)
		EXPECT_EQ(3, holder_after(&thread, 901, 6));
	/* What came before the oldest release is no longer known. */
	EXPECT_EQ(0, holder_after(&thread, 901, 6));
}

TEST(the_holder_is_that_of_the_longest_wait)
{
	play("(i.hai...hai..ha)", NC_FAULT, 0);
	EXPECT_EQ(nc_units(3 * STEP), thread.causes.lock_wait.units);
	play("(i...ha)(i.ha)", NC_FAULT, 0);
	EXPECT_EQ(nc_units(STEP), thread.causes.lock_wait.units);
}

TEST(a_page_may_be_released_as_its_waiter_falls_asleep)
{
	u32 released;

	play("()(", NC_FAULT, 0);
	released = nc_units(now_ns);
	now_ns += 1000;
	tell('i');
	tell('.');
	EXPECT_LE(released - nc_page_wait(&thread, now_ns).from,
		  nc_page_wait(&thread, now_ns).units);
	/* That release does not end the next sleep too. */
	released = nc_units(now_ns) - 1;
	tell('h');
	tell('a');
	tell('i');
	EXPECT_GT(released - nc_page_wait(&thread, now_ns).from,
		  nc_page_wait(&thread, now_ns).units);
}

TEST(a_row_names_the_other_process_that_lately_held_it_up)
{
	struct nc_process row = { .payer.pid = 1 };

	nc_row_blame(&row, &(struct nc_task_name) { 1 }, 900 * MS);
	EXPECT_EQ(0, row.causes.held.ns);
	nc_row_blame(&row, &(struct nc_task_name) { 2 }, 900 * MS);
	nc_row_blame(&row, &(struct nc_task_name) { 3 }, 60 * MS);
	EXPECT_EQ(2, row.causes.holder.pid.leader);
	nc_row_blame(&row, &(struct nc_task_name) { 3 }, 60 * MS);
	EXPECT_EQ(3, row.causes.holder.pid.leader);
	EXPECT_EQ(1020 * MS, row.causes.held.ns);
}

TEST_HARNESS_MAIN
