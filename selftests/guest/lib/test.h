/* SPDX-License-Identifier: GPL-2.0 */
/* The fixture of the C tests: a loaded module, and a machine at rest. */
#ifndef NC_LIB_TEST_H
#define NC_LIB_TEST_H

#include "main.h"

#include "balancer.h"
#include "counters.h"
#include "held.h"
#include "tasks.h"

#define PROACTIVENESS "/proc/sys/vm/compaction_proactiveness"

#define NC_TEST(name) TEST_F_TIMEOUT(numacost, name, 1200)

/* A skip is a failure unless the test's host expects it. */
#define NEEDS(condition, what)					\
	do {							\
		if (!(condition))				\
			SKIP(return, "lacks %s", what);		\
	} while (0)
#define NEEDS_NODES(count) NEEDS(nr_nodes >= (count), "nodes")
#define NEEDS_THP() NEEDS(thp_size, "THP")
#define NEEDS_SUBJECT(name) NEEDS(has_subject(name), "the subject " name)
#define NEEDS_BALANCING()					\
	do {							\
		NEEDS_NODES(2);					\
		NEEDS(exists(BALANCING), "balancing");		\
	} while (0)

/* As the guest's runner says, since a module that had lost a subject would say so too. */
static inline bool has_subject(const char *name)
{
	const char *list = "/run/control/subjects";

	return !exists(list) || strstr(slurp(list), name);
}

FIXTURE(numacost) {
};

FIXTURE_SETUP(numacost)
{
	restore_settings();
	opt_out_of_balancing(true);
	if (exists(BALANCING))
		set(BALANCING, "0");
	if (thp_size)
		set(THP "enabled", "madvise");
	if (exists(PROACTIVENESS))
		set(PROACTIVENESS, "0");
}

FIXTURE_TEARDOWN(numacost)
{
	restore_settings();
}

/*
 * Reads many counters into @state as of one moment. Pages that were marked earlier still
 * fault and move with balancing off, as in the process that prints the tests' output.
 */
#define AT_REST(state, reading)								\
	do {										\
		typeof(*(state)) __saved = *(state);					\
		long long __work;							\
											\
		do {									\
			*(state) = __saved;						\
			__work = numa_work();						\
			reading;							\
		} while (__work != numa_work());					\
	} while (0)

static inline long long numa_work(void)
{
	return vmstat("pgmigrate_success") + (exists(BALANCING) ? vmstat("numa_hint_faults") : 0);
}

/* As many huge pages as surely fit a guest's node. */
static inline long thp_count(void)
{
	return thp_size > (32 << 20) ? 1 : thp_size > (2 << 20) ? 3 : 7;
}

static inline long thp_pages(void)
{
	return thp_size / page_size;
}

/* A process has @idle threads, and then 47 more that each take a slow fault. */
static inline void expect_newcomers_timed(struct __test_metadata *_metadata, long idle)
{
	long long lost = total("health", "lost", "count"), since;
	const char *cursor, *line;
	struct held held;
	int timed = 0;

	run_on(nodes[0]);
	add_idle_crowd(idle);
	set(PARAM "slow_us", "100000");
	hold_faults(&held, 47);
	sleep_ms(100);
	since = now_ns();
	end_faults(&held);
	for (cursor = slurp(DEBUGFS "numacost/slow"); (line = next_match(&cursor, "slow kind=fault"));)
		timed += field_of(line, "end_ns") >= since && field_of(line, "pid") == getpid() &&
			 field_of(line, "tid") != getpid();
	EXPECT_EQ(47, timed);
	EXPECT_EQ(lost, total("health", "lost", "count"));
}

/* What vmstat should say: the routes, and the two named differences. */
static inline long long pages_moved(const char *reason)
{
	return total("migrations", text("migration reason=%s", reason), "pages") +
	       total("migrations", text("calls reason=%s", reason), "unplaced_pages") -
	       total("migrations", text("calls reason=%s", reason), "uncounted_pages");
}

#endif
