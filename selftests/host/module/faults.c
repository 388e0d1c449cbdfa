// SPDX-License-Identifier: GPL-2.0
/* Faults are told as a few facts each, and must get the right class and record. */
#include "core/stats/batch.h"
#include "kvm/fault.h"
#include "test.h"

#define HOME 1
#define AWAY 2
#define ADDRESS (64UL << PMD_SHIFT)

static struct nc_thread thread;
static unsigned long address;
static u64 now_ns;
/* The next of each carries. */
static unsigned long majors = 0xff, minors = 0xff;

static void move(u32 pages)
{
	nc_call_start(&thread, BALANCER, NC_CALL_BALANCER, now_ns);
	now_ns += 700;
	if (pages)
		add_folio(&thread, TALLY(1, AWAY, HOME, thread.hint.order), now_ns);
	nc_call_finish(&thread, BALANCER, (struct nc_outcome) { pages }, now_ns);
}

/* The thread runs on HOME. Each letter is a fact, or a change of the address or the time. */
static void tell(char fact)
{
	struct nc_event event;

	switch (fact) {
	case '(':
		nc_fault_open(&thread, address, HOME, 0);
		nc_fault_start(&thread, now_ns);
		break;
	case ')':
	case ']':
		nc_fault_finish(&thread, fact == ']' ? NC_MAJOR : NC_MINOR, now_ns);
		break;
	case '!':
		nc_fault_finish(&thread, NC_ABORTED, now_ns);
		break;
	case 'p':	/* it finds its page as balancing has left it */
		nc_mark(&thread, NC_MARK_FOLLOWUP);
		break;
	case '{':	/* a guest's fault begins, and ends */
		nc_fault_open(&thread, address, HOME, NC_MARK_GUEST);
		thread.kvm = (struct nc_kvm_thread) { nc_host_faults(majors, minors) };
		nc_fault_start(&thread, now_ns);
		break;
	case '}':
		event = nc_guest_fault_end(&thread, nc_host_faults(majors, minors), now_ns);
		nc_emit(&event);
		break;
	case 'u':	/* the balancer had unmapped its page */
		thread.kvm.unmapped = true;
		break;
	case 'i':	/* GUP takes a minor fault for it, or a major one */
	case 'I':
		minors += fact == 'i';
		majors += fact == 'I';
		break;
	case 'l':	/* a local hint */
		nc_hint_seen(&thread, address, HOME, 0, true);
		break;
	case 'r':	/* a remote hint, and the same on a THP */
	case 'R':
		nc_hint_seen(&thread, address, AWAY, fact == 'R' ? THP_ORDER : 0, false);
		break;
	case 'w':	/* a move is wanted, also of a shared folio */
	case 'S':
		nc_hint_want(&thread, HOME, fact == 'S' ? NC_SHARED : NC_BUSY);
		break;
	case 'P':	/* or of a pinned THP */
		nc_hint_want(&thread, HOME, NC_PINNED_THP);
		break;
	case 'T':	/* or of a THP, on the path that starts its call at once */
		nc_call_start(&thread, BALANCER, NC_CALL_BALANCER | NC_CALL_UNTRACED, now_ns);
		nc_hint_want(&thread, HOME, NC_BUSY);
		break;
	case 'L':	/* the rate limit refuses it */
		nc_hint_limited(&thread);
		break;
	case 'm':	/* a migration that moves the folio, and one that fails */
	case 'f':
		move(fact == 'm' ? BIT(thread.hint.order) : 0);
		break;
	case 'b':	/* it is blocked by a page under migration */
		nc_mark(&thread, NC_MARK_WAIT);
		break;
	case 't':	/* it tries for a THP, and gets the zero page after all */
		nc_mark(&thread, NC_MARK_THP);
		break;
	case 'z':
		nc_unmark(&thread, NC_MARK_THP);
		break;
	case 's':	/* it is switched out */
		nc_mark(&thread, NC_MARK_OFFCPU);
		break;
	case 'x':	/* it is gone */
		nc_thread_finish(&thread);
		break;
	case 'F':
		full_node = HOME;
		break;
	case 'G':
		fragmented_node = HOME;
		break;
	case '+':
		address += PAGE;
		break;
	case '>':
		address += BIT(PMD_SHIFT);
		break;
	case '0':
		address = ADDRESS;
		break;
	case '.':
		now_ns += 600 * MS;
		break;
	default:
		assert(fact == ' ');
	}
}

/* From a fresh thread. Each letter takes a microsecond. */
static void play(const char *facts)
{
	thread = (struct nc_thread) {};
	address = ADDRESS;
	full_node = NUMA_NO_NODE;
	fragmented_node = NUMA_NO_NODE;
	nr_records = 0;
	for (now_ns = 5 * MS; *facts; now_ns += 1000)
		tell(*facts++);
}

TEST(classes_of_guest_faults)
{
	static const struct {
		const char *facts;
		enum nc_class class;
		enum nc_kind kind;
	} cases[] = {
		{ "{i}", NC_MINOR, NC_ANON },
		{ "{I}", NC_MAJOR, NC_ANON },
		{ "{}", NC_MINOR, NC_OTHER },
		{ "{u}", NC_FOLLOWUP, NC_KINDS },
		/* The scanner also passes over memory that was never touched. */
		{ "{ui}", NC_MINOR, NC_ANON },
		{ "{uti}", NC_THP_ALLOC, NC_KINDS },
		{ "{ubi}", NC_MIGRATION_WAIT, NC_KINDS },
		{ "{uli}", NC_HINT_LOCAL, NC_KINDS },
		{ "{>li}", NC_HINT_LOCAL, NC_KINDS },
		{ "{urwmi}", NC_HINT_MIGRATED, NC_KINDS },
		{ "{rwmi} {pi}", NC_FOLLOWUP, NC_KINDS },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct nc_event *last, *call;

		play(cases[i].facts);
		last = find(NC_GUEST_FAULT, count(NC_GUEST_FAULT) - 1);
		call = find(NC_MIGRATION, 0);
		EXPECT_IN(cases[i].facts, cases[i].class, last->fault.class);
		EXPECT_IN(cases[i].facts, cases[i].kind, last->fault.kind);
		EXPECT_IN(cases[i].facts, last->pages == 1, nc_is_batched(last, HOME));
		EXPECT_IN(cases[i].facts, 0, count(NC_FAULT) + count(NC_UNTIMED_HINT));
		EXPECT_IN(cases[i].facts, true, !call || call->caller == NC_BY_GUEST);
	}
}

TEST(classes)
{
	static const struct {
		const char *facts;
		enum nc_class last;
	} cases[] = {
		{ "()", NC_MINOR },
		{ "(]", NC_MAJOR },
		{ "(t)", NC_THP_ALLOC },
		{ "(tz)", NC_MINOR },
		{ "(b]", NC_MIGRATION_WAIT },
		{ "(tb)", NC_MIGRATION_WAIT },
		{ "(l)", NC_HINT_LOCAL },
		{ "(r)", NC_HINT_REMOTE },
		{ "(br]", NC_HINT_REMOTE },
		{ "(rw)", NC_HINT_FAILED },
		{ "(rwf)", NC_HINT_FAILED },
		{ "(rwm)", NC_HINT_MIGRATED },
		{ "(rwmb]", NC_HINT_MIGRATED },
		/* Without the probe for outcomes. */
		{ "(rm)", NC_HINT_MIGRATED },
		{ "(rf)", NC_HINT_REMOTE },
		/* The first hint describes the fault. */
		{ "(lr)", NC_HINT_LOCAL },
		/* A hint elsewhere is GUP's, but a THP's address may be rounded. */
		{ "(+r)", NC_MINOR },
		{ "(+R)", NC_HINT_REMOTE },
		{ "(>R)", NC_MINOR },
		/* Nothing carries over from outside a fault, or from the last one. */
		{ "bt ()", NC_MINOR },
		{ "rw ()", NC_MINOR },
		{ "(l) ()", NC_MINOR },
		{ "(rw) (r)", NC_HINT_REMOTE },
		{ "(rwm) >(r)", NC_HINT_REMOTE },
		/* Only the page makes a follow-up, and not what the thread did before. */
		{ "(p)", NC_FOLLOWUP },
		{ "(pt]", NC_FOLLOWUP },
		{ "(pb)", NC_MIGRATION_WAIT },
		{ "(pl)", NC_HINT_LOCAL },
		{ "(p) ()", NC_MINOR },
		{ "(rwm) ()", NC_MINOR },
		/* What a fault did is more to the point than that it failed. */
		{ "(!", NC_ABORTED },
		{ "(r!", NC_HINT_REMOTE },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		play(cases[i].facts);
		EXPECT_IN(cases[i].facts, cases[i].last,
			  find(NC_FAULT, count(NC_FAULT) - 1)->fault.class);
	}
}

TEST(records_of_faults)
{
	static const struct {
		const char *facts;
		u64 ns, migrate_ns;
		int pages, moved_pages, src, dst;
		bool local, offcpu;
	} cases[] = {
		{ "()", 1000, 0, 1, 0, NUMA_NO_NODE, NUMA_NO_NODE },
		{ "s(s.)", 600 * MS + 3000, 0, 1, 0, NUMA_NO_NODE, NUMA_NO_NODE, .offcpu = true },
		{ "(s.!", 600 * MS + 3000, 0, 1, 0, NUMA_NO_NODE, NUMA_NO_NODE, .offcpu = true },
		{ "s(t)", 2000, 0, 512, 0, NUMA_NO_NODE, NUMA_NO_NODE },
		{ "(l)", 2000, 0, 1, 0, HOME, NUMA_NO_NODE, .local = true },
		{ "(R)", 2000, 0, 512, 0, AWAY, NUMA_NO_NODE },
		{ "(rwf)", 4700, 700, 1, 0, AWAY, HOME },
		{ "(Rwm)", 4700, 700, 512, 512, AWAY, HOME },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *facts = cases[i].facts;
		const struct nc_event *event;

		play(facts);
		event = find(NC_FAULT, 0);
		ASSERT_NE(NULL, event);
		EXPECT_IN(facts, cases[i].ns, event->ns);
		EXPECT_IN(facts, cases[i].migrate_ns, event->fault.migrate_ns);
		EXPECT_IN(facts, cases[i].pages, event->pages);
		EXPECT_IN(facts, cases[i].moved_pages, event->fault.moved_pages);
		EXPECT_IN(facts, cases[i].src, event->src);
		EXPECT_IN(facts, cases[i].dst, event->dst);
		EXPECT_IN(facts, cases[i].local, event->fault.local);
		EXPECT_IN(facts, cases[i].offcpu, event->fault.offcpu);
		EXPECT_IN(facts, HOME, event->fault.node);
		EXPECT_IN(facts, ADDRESS, event->fault.address);
	}
}

TEST(moves_that_did_not_happen)
{
	static const struct {
		const char *facts;
		int pages;
		enum nc_stage stage;
		enum nc_obstacle obstacle;
	} cases[] = {
		{ "(r)" },
		{ "(rwm) x" },
		/* The hint came before the probes were on. */
		{ "w x" },
		{ "(rw) (r) x", 1, NC_REFUSED, NC_BUSY },
		{ "F(Rw)", 512, NC_REFUSED, NC_NODE_FULL },
		{ "F(rS)", 1, NC_REFUSED, NC_SHARED },
		{ "(rSf) x", 1, NC_FAILED, NC_BUSY },
		{ "F(rwf)", 1, NC_FAILED, NC_NODE_FULL },
		{ "G(RPf)", 512, NC_FAILED, NC_PINNED_THP },
		/* Another thread was moving it, and so had a reference. */
		{ "G(RP)", 512, NC_REFUSED, NC_BUSY },
		{ "G(Rwf)", 512, NC_FAILED, NC_NO_HUGE_PAGE },
		{ "G(rwf)", 1, NC_FAILED, NC_BUSY },
		{ "FG(Rwf)", 512, NC_FAILED, NC_NODE_FULL },
		{ "F(rwL)", 1, NC_REFUSED, NC_RATE_LIMIT },
		{ "(RTL) x", 512, NC_REFUSED, NC_RATE_LIMIT },
		{ "(rL) x" },
		/* GUP's refusal is known when the thread goes on, or goes. */
		{ "Rw +l", 512, NC_REFUSED, NC_BUSY },
		{ "Rw +(l)", 512, NC_REFUSED, NC_BUSY },
		{ "rw x", 1, NC_REFUSED, NC_BUSY },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *facts = cases[i].facts;
		const struct nc_event *event;

		play(facts);
		EXPECT_IN(facts, !!cases[i].pages, count(NC_STAYED));
		EXPECT_IN(facts, 0, thread.depth);
		event = find(NC_STAYED, 0);
		if (!event)
			continue;
		EXPECT_IN(facts, cases[i].pages, event->pages);
		EXPECT_IN(facts, cases[i].stage, event->stayed.stage);
		EXPECT_IN(facts, cases[i].obstacle, event->stayed.obstacle);
		EXPECT_IN(facts, AWAY, event->src);
		EXPECT_IN(facts, HOME, event->dst);
	}
}

TEST(whose_time_a_move_is)
{
	static const struct {
		const char *facts;
		enum nc_caller caller;
		int untimed_hints;
	} cases[] = {
		{ "(rwm)", NC_BY_FAULT, 0 },
		{ "rwm", NC_BY_GUP, 1 },
		{ "(l) +rwm", NC_BY_GUP, 1 },
		/* The open fault may have ended unseen. */
		{ "( +rwm", NC_BY_GUP, 1 },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		play(cases[i].facts);
		EXPECT_IN(cases[i].facts, cases[i].caller, find(NC_MIGRATION, 0)->caller);
		EXPECT_IN(cases[i].facts, cases[i].untimed_hints, count(NC_UNTIMED_HINT));
	}
}

TEST(unfinished_fault_lends_no_start)
{
	play("( ... ()");
	ASSERT_EQ(1, count(NC_UNFINISHED_FAULT));
	EXPECT_EQ(NC_MINOR, find(NC_UNFINISHED_FAULT, 0)->fault.class);
	ASSERT_EQ(1, count(NC_FAULT));
	EXPECT_EQ(1000, find(NC_FAULT, 0)->ns);

	play("(r x x");
	ASSERT_EQ(1, count(NC_UNFINISHED_FAULT));
	EXPECT_EQ(NC_HINT_REMOTE, find(NC_UNFINISHED_FAULT, 0)->fault.class);
	EXPECT_EQ(0, count(NC_FAULT));

	play("() x");
	EXPECT_EQ(0, count(NC_UNFINISHED_FAULT));
}

TEST(clock_that_steps_back)
{
	play("(");
	nc_fault_finish(&thread, NC_MINOR, thread.fault.start - 3);
	EXPECT_EQ(0, find(NC_FAULT, 0)->ns);
}

TEST(scan_has_the_ptes_since_the_last)
{
	nc_nonfault_start(&thread, NC_SCAN, NULL, 1000);
	thread.nonfault.pages += 312;
	end_nonfault(&thread, NC_SCAN, 6000);
	end_nonfault(&thread, NC_SCAN, 7000);
	end_nonfault(NULL, NC_SCAN, 9000);
	ASSERT_EQ(3, count(NC_SCAN));
	for (int i = 0; i < 3; i++) {
		EXPECT_EQ(i ? 0 : 5000, find(NC_SCAN, i)->ns);
		EXPECT_EQ(i ? 0 : 312, find(NC_SCAN, i)->pages);
	}
}

TEST_HARNESS_MAIN
