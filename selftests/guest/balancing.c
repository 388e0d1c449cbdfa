// SPDX-License-Identifier: GPL-2.0
/* The balancer at work, against /proc/vmstat and the workload's own counts. */
#include <sched.h>

#include "test.h"

#define BALANCER "numa_misplaced"

enum { HINTS, LOCAL, PTES, BALANCED, MOVED, FAILED, CHECKED };

static const char *const names[CHECKED] = {
	"numa_hint_faults", "numa_hint_faults_local", "numa_pte_updates", "numa_pages_migrated",
	"pgmigrate_success", "pgmigrate_fail",
};

struct counts {
	long long module[CHECKED], kernel[CHECKED];
	long long timed, untimed, large, ledger_ns, outside_ns, lost, stayed;
	long long charged_ns, charged_hints, charged_pages;
};

static long long scans(const char *field)
{
	return has_subject("scanner") ? total("scanner", "scanner", field) : 0;
}

static void read_counts(struct counts *counts, int sign)
{
	long long outside_ns = total("migrations", "balancer", "outside_ns");

	counts->module[HINTS] += sign * total("hints", "hint", "count");
	for (int i = 0; i < nr_nodes; i++)
		counts->module[LOCAL] += sign * total("hints", text("cpu_node=%d memory_node=%d",
								    nodes[i], nodes[i]), "count");
	counts->module[PTES] += sign * scans("ptes");
	counts->module[BALANCED] += sign * pages_moved(BALANCER);
	counts->module[MOVED] += sign * pages_moved("*");
	counts->module[FAILED] += sign * total("migrations", "calls", "failed_pages");
	for (int i = 0; i < CHECKED; i++)
		counts->kernel[i] += sign * vmstat(names[i]);
	counts->timed += sign * total("faults", "fault class=hint_*", "count");
	counts->large += sign * total("faults", "fault class=hint_migrated size=large", "count");
	counts->untimed += sign * total("faults", "untimed", "hint_faults");
	counts->outside_ns += sign * outside_ns;
	counts->ledger_ns += sign * (total("faults", "fault class=hint_*", "total_ns") +
				     total("faults", "fault class=followup", "total_ns") +
				     scans("total_ns") + outside_ns);
	counts->lost += sign * total("health", "lost", "count");
	counts->stayed += sign * total("migrations", "stayed stage=failed", "pages");
	counts->charged_ns += sign * total("processes", "process_total", "stall_ns");
	counts->charged_hints += sign * total("processes", "process_total", "hint_faults");
	counts->charged_pages += sign * total("processes", "process_total", "pages_migrated");
}

/* Called with -1 before the work and 1 after it, which leaves the difference. */
static void add_counts(struct counts *counts, int sign)
{
	AT_REST(counts, read_counts(counts, sign));
}

static pid_t start_balanced(void (*work)(void))
{
	pid_t pid;

	set_fast_scans();
	set(BALANCING, "1");
	pid = fork();
	if (!pid) {
		opt_out_of_balancing(false);
		work();
		_exit(0);
	}
	return pid;
}

static void expect_exact(struct __test_metadata *_metadata, struct counts *counts,
			 void (*work)(void))
{
	add_counts(counts, -1);
	ASSERT_TRUE(child_succeeded(start_balanced(work)));
	set(BALANCING, "0");
	add_counts(counts, 1);

	for (int i = 0; i < CHECKED; i++) {
		if (i == PTES && !has_subject("scanner"))
			continue;
		ksft_print_msg("%s %lld/%lld\n", names[i], counts->module[i], counts->kernel[i]);
		EXPECT_EQ(counts->kernel[i], counts->module[i]);
	}
	EXPECT_GT(counts->module[HINTS], 0);
	EXPECT_GT(counts->kernel[PTES], 0);
	EXPECT_EQ(counts->module[HINTS], counts->timed + counts->untimed);
	EXPECT_EQ(0, counts->lost);
	/* Every nanosecond of the ledger is charged to a process, once. */
	EXPECT_EQ(counts->ledger_ns, counts->charged_ns);
	EXPECT_EQ(counts->module[HINTS], counts->charged_hints);
	EXPECT_EQ(counts->module[MOVED], counts->charged_pages);
}

static void pull_base_pages(void)
{
	pull_to(place_pages(nodes[0], 1009, false), nodes[1]);
}

NC_TEST(base_pages)
{
	char cell[64], hints[64];
	struct counts counts = {};
	long long pages, remote;

	NEEDS_BALANCING();
	snprintf(cell, sizeof(cell), "migration src=%d dst=%d reason=" BALANCER, nodes[0],
		 nodes[1]);
	snprintf(hints, sizeof(hints), "cpu_node=%d memory_node=%d", nodes[1], nodes[0]);
	pages = total("migrations", cell, "pages");
	remote = total("hints", hints, "count");
	expect_exact(_metadata, &counts, pull_base_pages);
	EXPECT_GE(total("migrations", cell, "pages") - pages, 1009);
	EXPECT_GE(total("hints", hints, "count") - remote, 1009);
	EXPECT_EQ(0, counts.untimed);
	EXPECT_EQ(0, counts.outside_ns);
}

static void pull_huge_pages(void)
{
	pull_to(place_pages(nodes[nr_nodes - 1], thp_count() * thp_pages(), true),
		nodes[nr_nodes - 2]);
}

NC_TEST(huge_pages)
{
	struct counts counts = {};

	NEEDS_BALANCING();
	NEEDS_THP();
	expect_exact(_metadata, &counts, pull_huge_pages);
	EXPECT_GE(counts.module[BALANCED], thp_count() * thp_pages());
	EXPECT_GE(counts.large, thp_count());
}

#define THREADS 32
#define OWN_PAGES 31
#define SHARED_PAGES 251

static struct region shared, owned[THREADS];
static pthread_barrier_t marked, moved;

static void *contend(void *data)
{
	long id = (long)data;
	struct region own = owned[id];

	run_on(nodes[id % nr_nodes]);
	pthread_barrier_wait(&marked);
	opt_out_of_balancing(false);
	touch(own);
	if (pthread_barrier_wait(&moved) && !poke(BALANCING, "1"))
		fatal(BALANCING);
	/* No count depends on how far this gets. It adds scans, waits and moves of tasks. */
	for (long long until = now_ns() + 500 * MS; now_ns() < until;) {
		touch(shared);
		touch(own);
	}
	return NULL;
}

/*
 * All run into the marks of one scan at once. Meanwhile balancing is off, so no thread
 * comes to prefer a node, and the first fault on a remote page moves it.
 */
static void run_threads(void)
{
	pthread_t threads[THREADS];

	/* Idle scans would count too, and Linux 6.4 to 6.6 mark a new mapping only in the first two. */
	if (!poke(BALANCING, "0"))
		fatal(BALANCING);
	opt_out_of_balancing(true);
	shared = place_pages(nodes[0], SHARED_PAGES, false);
	/* Aligned as huge pages, each has a page table of its own, and so a lock of its own. */
	for (int i = 0; i < THREADS; i++)
		owned[i] = place_pages(nodes[0], OWN_PAGES, thp_size);
	flush_to_lru();
	pthread_barrier_init(&marked, NULL, THREADS + 1);
	pthread_barrier_init(&moved, NULL, THREADS);
	for (long i = 0; i < THREADS; i++)
		if (pthread_create(&threads[i], NULL, contend, (void *)i))
			fatal("pthread_create");
	if (!poke(BALANCING, "1"))
		fatal(BALANCING);
	await_marks(SHARED_PAGES + THREADS * OWN_PAGES);
	if (!poke(BALANCING, "0"))
		fatal(BALANCING);
	pthread_barrier_wait(&marked);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

NC_TEST(thirty_two_threads)
{
	struct counts counts = {};

	NEEDS_BALANCING();
	expect_exact(_metadata, &counts, run_threads);
	EXPECT_GE(counts.module[BALANCED], THREADS / 2 * OWN_PAGES);
}

static void pull_pinned_pages(void)
{
	struct region region = place_pinned(nodes[0], 13);
	long long failed = vmstat("pgmigrate_fail"), deadline = now_ns() + PATIENCE_NS;

	run_on(nodes[1]);
	while (vmstat("pgmigrate_fail") < failed + 13 && now_ns() < deadline)
		peek(region);
}

NC_TEST(failed_moves)
{
	long long failed = total("faults", "fault class=hint_failed", "count");
	struct counts counts = {};

	NEEDS_BALANCING();
	expect_exact(_metadata, &counts, pull_pinned_pages);
	EXPECT_GE(counts.module[FAILED], 13);
	EXPECT_EQ(counts.module[FAILED], counts.stayed);
	EXPECT_GE(total("faults", "fault class=hint_failed", "count") - failed, counts.stayed);
}

static char *contested;

/* It is woken while the mover has the page in hand, and gets the CPU just before the unmap. */
static void *be_rival(void *unused)
{
	char *address;

	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param) { 1 }))
		fatal("sched_setscheduler");
	for (;;) {
		usleep(200);
		address = __atomic_load_n(&contested, __ATOMIC_RELAXED);
		if (address)
			peek((struct region) { address, 1 });
	}
	return NULL;
}

static void contest_huge_pages(void)
{
	struct region region;
	pthread_t thread;

	if (!poke(BALANCING, "0"))
		fatal(BALANCING);
	opt_out_of_balancing(true);
	region = place_pages(nodes[nr_nodes - 1], thp_count() * thp_pages(), true);
	flush_to_lru();
	run_on(nodes[nr_nodes - 2]);
	confine(0, sched_getcpu(), -1);
	if (!poke(BALANCING, "1"))
		fatal(BALANCING);
	await_marks(region.pages);
	opt_out_of_balancing(false);
	pthread_create(&thread, NULL, be_rival, NULL);
	sleep_ms(10);
	for (long i = 0; i < thp_count(); i++) {
		__atomic_store_n(&contested, region.start + i * thp_size, __ATOMIC_RELAXED);
		touch((struct region) { region.start + i * thp_size, 1 });
	}
}

NC_TEST(a_rival_for_a_huge_page_is_no_pin)
{
	long long pinned = total("migrations", "stayed cause=busy", "pinned_pages");
	struct counts counts = {};

	NEEDS_BALANCING();
	NEEDS_THP();
	expect_exact(_metadata, &counts, contest_huge_pages);
	EXPECT_GE(counts.large, 1);
	EXPECT_EQ(pinned, total("migrations", "stayed cause=busy", "pinned_pages"));
}

static void use_gup(void)
{
	migrate_through_gup(211);
}

NC_TEST(moves_outside_faults)
{
	struct counts counts = {};

	NEEDS_BALANCING();
	expect_exact(_metadata, &counts, use_gup);
	EXPECT_GE(counts.untimed, 211 / 2);
	EXPECT_GT(counts.outside_ns, 0);
}

static void pull_between_stops(void)
{
	struct region region = place_pages(nodes[0], 1009, false);

	pages_on(region, nodes[0]);
	raise(SIGSTOP);
	pull_to(region, nodes[1]);
	raise(SIGSTOP);
}

/* The faults that the workload took, and that vmstat does not call hint faults. */
NC_TEST(followups_match_the_workload)
{
	long long extra = 0, followups = 0, plain = 0;
	pid_t pid;

	NEEDS_BALANCING();
	run_on(nodes[0]);
	pid = start_balanced(pull_between_stops);
	for (int sign = -1; sign <= 1; sign += 2) {
		ASSERT_EQ(pid, waitpid(pid, NULL, WUNTRACED));
		extra += sign * (faults_of(pid) - vmstat("numa_hint_faults"));
		followups += sign * total("faults", "fault class=followup", "count");
		plain += sign * total("faults", text("fault class=m* node=%d", nodes[1]), "count");
		kill(pid, SIGCONT);
	}
	ASSERT_TRUE(child_succeeded(pid));
	ksft_print_msg("%lld faults beside hint faults: %lld follow-ups, %lld plain\n", extra,
		       followups, plain);
	/* A few are first touches of code and heap, some before it has left its first node. */
	EXPECT_LE(followups + plain, extra);
	EXPECT_GE(followups, extra - 32);
}

TEST_HARNESS_MAIN
