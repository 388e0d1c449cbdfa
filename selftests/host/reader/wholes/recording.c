// SPDX-License-Identifier: GPL-2.0
/*
 * Random recordings, as skewed as a module's can be: an event may be in one count and not yet,
 * or no more, in another; returns and fates are estimates; and some follow moves before the window.
 */
#include "cgroups/cgroups.h"
#include "fates/fates.h"
#include "nodes/nodes.h"
#include "phases/phases.h"
#include "record/record.h"
#include "thp/thp.h"
#include "tiers/tiers.h"
#include "wholes.h"

#define NODES 3
#define ADD(table, ...) snapshot_add_row(window, TABLE_##table, &(struct table##_row) { __VA_ARGS__ })
#define PICK(array) (array)[lrand48() % ARRAY_SIZE(array)]

static bool sampled;

/* Whether one count has an event. */
static bool seen(void)
{
	return lrand48() % 5;
}

/* A few are far larger than the rest. */
static u64 up_to(int bits)
{
	return 1 + lrand48() % (2ULL << lrand48() % bits);
}

static u64 estimate(u64 pages)
{
	return sampled ? lrand48() % (2 * pages + 1) : pages;
}

static struct hist hist_of(u64 count, u64 ns)
{
	struct hist hist = {};

	hist.buckets[nc_bucket(ns / count)] = count;
	return hist;
}

static void charge(struct snapshot *window, struct process_row row)
{
	struct process_total_row total = {};

	if (!seen())
		return;
	row.id = 1 + lrand48() % 3;
	row.pid = (s64)row.id;
	row.cgroup_id = 1 + row.id % 2;
	COPY(row.comm, "job");
	add_cost(&total, &row);
	snapshot_add_row(window, TABLE_process, &row);
	snapshot_add_row(window, TABLE_process_total, &total);
}

static void fault(struct snapshot *window)
{
	static const char *const classes[] = {
		"hint_local", "hint_migrated", "followup", "migration_wait", "major", "minor",
	};
	u64 ns = 1000 * up_to(22);
	struct fault_row row = { .size = "base" };
	struct process_row payer = { .fault_ns = ns };
	enum nc_cause cause = lrand48() % NC_CAUSES;
	bool local;

	COPY(row.class, PICK(classes));
	local = same(row.class, "hint_local");
	payer.causes[cause] = ns;
	if (seen()) {
		row.count = 1;
		row.total_ns = ns;
		row.hist = hist_of(1, ns);
	}
	row.causes[cause] = seen() ? ns : 0;
	row.offcpu_ns = seen() ? ns : 0;
	snapshot_add_row(window, TABLE_fault, &row);
	if (starts(row.class, "hint_") || same(row.class, "followup")) {
		payer.stall_ns = ns;
		payer.cost_ns = cause == NC_RUNQUEUE ? 0 : ns;
	}
	if (starts(row.class, "hint_")) {
		payer.hint_faults = 1;
		payer.hint_local = local;
		ADD(hint, 0, !local, seen());
		ADD(balancer, .in_fault_ns = !local && seen() ? ns : 0);
	} else if (same(row.class, "migration_wait")) {
		payer.wait_ns = ns;
	} else if (*row.class == 'm' && seen()) {
		ADD(fault_kind, "anon", 1, ns);
	}
	charge(window, payer);
}

static void meet_fate(struct snapshot *window, s64 src, s64 dst, u64 pages, bool earlier)
{
	struct fate_row row = { src, dst, .moved_pages = earlier ? 0 : pages };
	u64 *fates[] = { &row.moved_again_pages, &row.freed_pages, &row.kept_pages, &(u64) { 0 } };

	COPY(row.size, pages > 1 ? "large" : "base");
	*PICK(fates) = estimate(pages);
	row.fate_variance = sampled ? pages * pages : 0;
	charge(window, (struct process_row) {
		.moved_pages = row.moved_pages, .moved_again_pages = row.moved_again_pages,
		.freed_pages = row.freed_pages, .kept_pages = row.kept_pages,
		.fate_variance = row.fate_variance,
	});
	row.freed_at_exit_pages = row.freed_pages ? estimate(pages) : 0;
	row.kept_local_pages = row.kept_pages ? estimate(pages) : 0;
	if (seen())
		snapshot_add_row(window, TABLE_fate, &row);
}

static void migration(struct snapshot *window)
{
	static const char *const reasons[] = { BALANCER, BALANCER, DEMOTION, "syscall_or_cpuset" };
	const char *reason = PICK(reasons);
	bool balancer = same(reason, BALANCER), demotion = same(reason, DEMOTION);
	s64 src = lrand48() % (NODES - demotion);
	s64 dst = demotion ? NODES - 1 : (src + 1 + lrand48() % (NODES - 1)) % NODES;
	u64 folios = balancer ? 1 : up_to(13), ns = 1000 * up_to(20);
	u64 pages = balancer && lrand48() % 3 ? 512 : folios;
	struct migration_row route = { src, dst, "", pages, folios, ns };
	struct latency_row latency = { "", "base", folios, ns, hist_of(folios, ns) };
	struct calls_row calls = { .count = 1, .mmu_notifier_ns = seen() ? ns : 0 };
	struct phase_row phase = { "", "copy", seen() ? ns : 0 };

	COPY(route.reason, reason);
	COPY(latency.reason, reason);
	COPY(calls.reason, reason);
	COPY(phase.reason, reason);
	if (seen()) {
		/* An old kernel counts a huge page as one. */
		calls.uncounted_pages = seen() ? 0 : pages - folios;
		snapshot_add_row(window, TABLE_migration, &route);
		snapshot_add_row(window, TABLE_latency, &latency);
		ADD(pair, src, dst, .count = folios, .total_ns = ns, .hist = latency.hist);
	}
	snapshot_add_row(window, TABLE_calls, &calls);
	snapshot_add_row(window, TABLE_phase, &phase);
	if (lrand48() % 4)
		ADD(pair, src, dst, .pingpong_pages = estimate(pages));
	else
		ADD(pair, src, dst, .tier_return_pages = estimate(pages));
	if (demotion && seen())
		ADD(demotion, "kswapd", pages, ns);
	if (balancer)
		meet_fate(window, src, dst, pages, false);
	if (balancer && !seen())
		meet_fate(window, dst, src, pages, true);
	charge(window, (struct process_row) {
		.pages_migrated = pages, .migrate_ns = ns, .demoted_pages = demotion ? pages : 0,
	});
}

static void scan_and_throttle(struct snapshot *window)
{
	u64 ns = 1000 * up_to(20);

	if (seen())
		ADD(scanner, .count = 1, .total_ns = ns, .hist = hist_of(1, ns));
	ADD(scanner, .causes[NC_RUNNING] = seen() ? ns : 0);
	ADD(throttle, 1, seen() ? ns : 0, .causes[NC_RECLAIM] = seen() ? ns : 0);
	charge(window, (struct process_row) {
		.stall_ns = ns, .cost_ns = ns, .scan_ns = ns, .throttle_ns = ns,
	});
}

#define ATTACH(name, probe_name, table) ADD(probe, #probe_name, "attached");

static void describe(struct snapshot *window)
{
	ADD(machine, "6.12", "arm64", .page_size = 4096, .nr_cpus = 2, .balancing = 3);
	ADD(module, .probes = "all", .pingpong_ms = 10000, .fate_ms = 10000);
	ADD(node, 0, "0", 1 << 30);
	ADD(node, 1, "1", 1 << 30);
	ADD(node, 2, "", 1 << 30);
	ADD(tier, 0, "0-1");
	ADD(tier, 1, "2");
	ADD(tiering, true);
	ADD(kinds, true);
	ADD(cgroup, 1, "/a");
	ADD(cgroup, 2, "/b");
	FIGURES(ATTACH)
	for_each_cause(cause) {
		struct cause_row row = { .measured = true };

		COPY(row.name, causes[cause].name);
		snapshot_add_row(window, TABLE_cause, &row);
	}
}

/* The file is an open one, and stays until the next call. */
struct phrase random_recording(void)
{
	static void (*const events[])(struct snapshot *) = {
		fault, fault, migration, migration, scan_and_throttle,
	};
	struct recorder recorder __cleanup(recorder_free) = {};
	static FILE *file;

	if (file)
		fclose(file);
	file = tmpfile();
	sampled = lrand48() % 2;
	recorder_begin(&recorder, file, RECORDING_TEXT);
	for (int samples = 1 + lrand48() % 3; samples--;) {
		struct snapshot sample __cleanup(snapshot_free) = {}, *window = &sample;

		describe(window);
		ADD(window, NS_PER_S);
		ADD(pingpong, sampled);
		for (u64 count = up_to(8); count--;)
			PICK(events)(window);
		die_on(recorder_write(&recorder, window, &(struct snapshot) {}));
	}
	recorder_end(&recorder);
	fflush(file);
	return phrase("/proc/self/fd/%d", fileno(file));
}
