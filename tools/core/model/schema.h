/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every field, said once. Each list below yields a structure, and the description
 * by which its rows are parsed, subtracted, added and recorded, and are shown as
 * JSON, as columns and as metrics.
 */
#ifndef NC_MODEL_SCHEMA_H
#define NC_MODEL_SCHEMA_H

#include "core/model/latency.h"

enum role {
	KEY = 1,	/* tells rows apart; not 0, which ends a list of fields */
	COUNTER,	/* only grows; a window holds the difference */
	VALUE,		/* a window holds the latest */
	MARGIN,		/* an uncertainty; a window has that of both its ends */
};

enum type { TYPE_U64, TYPE_S64, TYPE_REAL, TYPE_TEXT, TYPE_HIST, TYPE_CAUSES };

/* How a column shows a number. */
enum unit {
	UNIT_COUNT,
	UNIT_NS,
	UNIT_PAGES,	/* as MiB */
	UNIT_SHARE,	/* in percent of the field before it */
	UNIT_LOCAL,	/* the same, but "n/a" if it may be that no hint fault could be local */
};

/* Which windows have a row. */
enum presence {
	STATE,		/* all, as it describes the machine */
	COUNTS,		/* those in which a counter grew */
	EVENTS,		/* the one in which it first appears */
	MOMENT,		/* the one that ends while it is there; a sum has the last one's */
	NEVER,		/* none, unless its subject puts it there */
	DERIVED,	/* none: it is worked out from a window, and has no table in one */
};

/* What can be had only if a probe is on: X(name, that probe, the table that it fills). */
#define FIGURES(X)				\
	X(FAULTS, faults, fault)		\
	X(THP, thp, fault)			\
	X(WAITS, wait, fault)			\
	X(HINTS, hints, hint)			\
	X(OUTCOMES, outcomes, hint)		\
	X(CALLS, migration_end, calls)		\
	X(ROUTES, routes, migration)		\
	X(SCANS, scanner, scanner)		\
	X(PTES, ptes, scanner)			\
	X(SKIPS, skip_vma, skip)		\
	X(TASKS, task_move, task_move)		\
	X(PHASES, phases, phase)		\
	X(OWNERS, owners, owner)		\
	X(SWITCHES, switch, fault_kind)		\
	X(FAULT_PAYERS, task_exit, fault)	\
	X(THROTTLES, throttle, throttle)	\
	X(COLLAPSES, collapse_end, collapse)	\
	X(COLLAPSE_TIME, collapse, collapse)	\
	X(SPLITS, split_pmd, thp_split)		\
	X(FOLIO_SPLITS, split_page, thp_split)	\
	X(FATES, fates, fate)			\
	X(GUESTS, guest_faults, guest_fault)	\
	X(ABORTS, fault_signal, fault)
#define DECLARE_BIT(name, ...) BIT_##name,
#define DECLARE_FIGURE(name, ...) FIGURE_##name = 1ULL << BIT_##name,

enum {
	FIGURES(DECLARE_BIT)
	BIT_STALL, BIT_KINDS, BIT_TIERING, BIT_PINGPONG, BIT_DETAIL, BIT_MACHINE, BIT_SITES,
	BIT_READS, BIT_USES, BIT_OWN_SCANS, BIT_CAUSES
};

#define FIGURE_CAUSE(cause) (1ULL << (BIT_CAUSES + (cause)))

/* They combine as bits. */
enum figure {
	FIGURES(DECLARE_FIGURE)
	FIGURE_STALL = 1ULL << BIT_STALL,	/* at least a part of it */
	FIGURE_KINDS = 1ULL << BIT_KINDS,
	FIGURE_TIERING = 1ULL << BIT_TIERING,	/* who moves pages between tiers */
	FIGURE_PINGPONG = 1ULL << BIT_PINGPONG,
	FIGURE_DETAIL = 1ULL << BIT_DETAIL,	/* counts of events, and not only who paid */
	FIGURE_MACHINE = 1ULL << BIT_MACHINE,	/* the report has no scope */
	FIGURE_SITES = 1ULL << BIT_SITES,
	FIGURE_READS = 1ULL << BIT_READS,	/* what the faults of a site read */
	FIGURE_USES = 1ULL << BIT_USES,
	FIGURE_OWN_SCANS = 1ULL << BIT_OWN_SCANS,	/* each process's part of the scanner's counts */
	FIGURE_COST = FIGURE_CAUSE(NC_RUNQUEUE),	/* without it, no cause is measured */
	FIGURE_HINT_TIME = FIGURE_FAULTS | FIGURE_HINTS,
	/* What no process's row has. */
	FIGURES_OF_EVENTS = FIGURE_FAULTS | FIGURE_THP | FIGURE_OUTCOMES | FIGURE_CALLS |
			    FIGURE_ROUTES | FIGURE_PTES | FIGURE_TASKS | FIGURE_FATES,
};

struct field {
	const char *name;		/* as released; the member may have a better one */
	enum role role;
	enum type type;
	size_t offset, size;
	u64 needs;		/* figures, if others than its table's */
	const char *heading;		/* makes a U64 or text a column */
	const char *metric, *help;	/* make it a metric, with its row's keys as labels */
	enum unit unit;
	bool internal;			/* not in JSON */
	bool sparse;			/* not in a recording while it is empty */
	bool personal;			/* not in a cgroup's JSON */
};

#define COLUMN(heading_, unit_) .heading = heading_, .unit = unit_
#define METRIC(metric_, help_) .metric = metric_, .help = help_

/* F(role, type, member, more of struct field); the types are those of DECLARE_*, below. */
/* TIMED comes last in a list. */
#define TIMED(F) F(COUNTER, U64, count) F(COUNTER, U64, total_ns) F(COUNTER, HIST, hist)
#define CAUSES(F, role) F(role, CAUSES, causes, .needs = FIGURE_COST)
#define ROUTE(F) F(KEY, S64, src) F(KEY, S64, dst)
#define COST(F)									\
	F(COUNTER, U64, stall_ns, COLUMN(">STALL", UNIT_NS))			\
	F(COUNTER, U64, scan_ns, COLUMN(">SCAN", UNIT_NS), .needs = FIGURE_SCANS)	\
	F(COUNTER, U64, wait_ns) F(COUNTER, U64, migrate_ns)			\
	F(COUNTER, U64, hint_faults, COLUMN(">HINTS", UNIT_COUNT), .needs = FIGURE_HINTS)	\
	F(COUNTER, U64, hint_local, COLUMN(">LOCAL", UNIT_LOCAL))		\
	F(COUNTER, U64, pages_migrated, COLUMN(">MiB", UNIT_PAGES))		\
	F(COUNTER, U64, cost_ns, .needs = FIGURE_COST, .sparse = true)		\
	F(COUNTER, U64, throttle_ns, .needs = FIGURE_THROTTLES, .sparse = true)	\
	F(COUNTER, U64, fault_ns, .needs = FIGURE_FAULT_PAYERS, .sparse = true) CAUSES(F, COUNTER)
/* A process's own evidence for the findings. A TALLY is a count of events, and their time. */
#define EVIDENCE(F, role, type, name, figure) \
	F(role, type, name, .needs = (figure), .sparse = true, .personal = true)
#define TALLY(F, name, figure) \
	EVIDENCE(F, COUNTER, U64, name##_count, figure) EVIDENCE(F, COUNTER, U64, name##_ns, figure)
#define TIER_MOVES(F, name)							\
	EVIDENCE(F, COUNTER, U64, name##_pages, FIGURE_TIERING)			\
	EVIDENCE(F, COUNTER, U64, name##_ns, FIGURE_TIERING)
/* The kernel's reasons to pass over a mapping, or the whole process. */
#define SKIP_REASONS(X, F)							\
	X(F, pid_inactive) X(F, scan_delay) X(F, unsuitable) X(F, cpuset)	\
	X(F, shared_ro) X(F, inaccessible) X(F, seq_completed) X(F, ignore_pid_inactive)
#define SKIPS(F, reason) EVIDENCE(F, COUNTER, U64, skips_##reason, FIGURE_OWN_SCANS | FIGURE_SKIPS)
/* Its bits are nodes. */
#define NODE_MASK(F, name) F(VALUE, U64, name, .internal = true, .sparse = true)
#define HOLDER(F)								\
	EVIDENCE(F, VALUE, S64, holder_pid, FIGURE_COST)			\
	EVIDENCE(F, VALUE, WORD, holder_comm, FIGURE_COST)
/* The user's instruction, and where the kernel slept. The reader turns the file's id into the names. */
#define CODE(F)									\
	F(VALUE, U64, code_file_id, .internal = true, .sparse = true)		\
	F(VALUE, NAME, code_file, .sparse = true) F(VALUE, U64, code_offset, .sparse = true)	\
	F(VALUE, LINE, symbol, .sparse = true) F(VALUE, LINE, slept_in, .sparse = true)
/* By this, a scope finds the rows of a process that has none of its own. */
#define CGROUP_ID(F) F(VALUE, U64, cgroup_id, .internal = true, .sparse = true)
/* JSON has only what a subject works out from these. */
#define INTERNAL(F, name, ...) F(COUNTER, U64, name, .internal = true, .sparse = true, __VA_ARGS__)
#define FATE INTERNAL
#define FATES(F)									\
	FATE(F, moved_pages, METRIC("fate_moved_pages", "Moved pages that were followed."))	\
	FATE(F, moved_again_pages,							\
	     METRIC("fate_moved_again_pages", "Those that moved again within the horizon."))	\
	FATE(F, freed_pages, METRIC("fate_freed_pages", "Those that were freed within it."))	\
	FATE(F, kept_pages, METRIC("fate_kept_pages", "Those that outlasted it."))	\
	FATE(F, fate_variance,								\
	     METRIC("fate_variance", "The variance that sampling has added to those three."))

/* The reader makes these six. */
#define FIELDS_date(F) F(VALUE, U64, unix_ns) F(VALUE, S64, utc_offset_s)
#define FIELDS_window(F)							\
	F(COUNTER, U64, ns) F(COUNTER, U64, reloads)				\
	F(COUNTER, U64, probe_changes, .name = "switches") F(COUNTER, U64, gap_ns, .sparse = true)
/* Those that are set all apply. It is @derived if its figures are cut from a wider scope's. */
#define FIELDS_scope(F)								\
	F(VALUE, S64, pid, .sparse = true) F(VALUE, WORD, comm, .sparse = true)	\
	F(VALUE, PATH, cgroup, .sparse = true) F(VALUE, U64, command, .sparse = true)	\
	F(VALUE, U64, derived, .sparse = true)
#define FIELDS_machine(F)							\
	F(VALUE, LINE, kernel) F(VALUE, WORD, arch) F(VALUE, U64, page_size)	\
	F(VALUE, U64, nr_cpus) F(VALUE, S64, balancing) F(VALUE, WORD, thp)	\
	F(VALUE, WORD, thp_defrag) F(VALUE, U64, thp_size) F(VALUE, PROSE, thp_sizes)	\
	F(VALUE, WORD, demotion, .sparse = true) F(VALUE, WORD, balancing_modes, .sparse = true)	\
	F(VALUE, WORD, zone_reclaim_mode, .sparse = true)
#define FIELDS_node(F)								\
	F(KEY, S64, id) F(VALUE, PATH, cpus) F(VALUE, U64, memory_bytes) F(VALUE, PATH, distances)
#define FIELDS_tier(F) F(KEY, S64, id) F(VALUE, PATH, nodes) F(VALUE, U64, inferred, .sparse = true)

#define FIELDS_module(F)							\
	F(VALUE, WORD, version) F(VALUE, U64, loaded_ns)			\
	F(VALUE, U64, probe_changes_since_load, .name = "switches")		\
	F(VALUE, LINE, probes) F(VALUE, U64, slow_us)				\
	F(VALUE, U64, pingpong_ms, .sparse = true)					\
	F(VALUE, U64, max_tasks) F(VALUE, U64, max_processes) F(VALUE, U64, table_bytes)	\
	F(VALUE, U64, fate_ms, .sparse = true) F(VALUE, U64, max_fates, .sparse = true)	\
	F(VALUE, U64, sample_us, .sparse = true) F(VALUE, U64, max_sites, .sparse = true)	\
	F(VALUE, U64, counts_reads, .internal = true, .sparse = true)		\
	F(VALUE, U64, max_uses, .internal = true, .sparse = true)
#define FIELDS_clock(F) F(VALUE, U64, now_ns)
#define FIELDS_probe(F)								\
	F(KEY, WORD, name) F(VALUE, WORD, state) F(VALUE, WORD, hook)		\
	F(VALUE, LINE, symbol) F(VALUE, U64, fired) F(VALUE, LINE, failure, .name = "why")
#define FIELDS_lost(F) F(KEY, WORD, kind) F(COUNTER, U64, count)
#define FIELDS_vmstat(F)							\
	F(KEY, WORD, name) F(COUNTER, U64, events) F(COUNTER, U64, unsure) F(MARGIN, U64, moving) \
	INTERNAL(F, counted)
#define FIELDS_untimed(F)							\
	F(COUNTER, U64, faults) F(COUNTER, U64, hint_faults)			\
	F(COUNTER, U64, thp_allocs, .needs = FIGURE_THP) F(COUNTER, U64, unfinished)	\
	INTERNAL(F, guest_hint_faults) INTERNAL(F, guest_thp_allocs)
#define FIELDS_fault(F)								\
	F(KEY, WORD, class) F(KEY, S64, node) F(KEY, WORD, size)		\
	F(COUNTER, U64, offcpu_count) F(COUNTER, U64, offcpu_ns) CAUSES(F, COUNTER) TIMED(F)
#define FIELDS_guest_fault FIELDS_fault
#define FIELDS_cause(F) F(KEY, WORD, name) F(VALUE, U64, measured, .name = "told")
#define FIELDS_kinds(F) F(VALUE, U64, measured, .name = "told")
#define FIELDS_tiering(F) F(VALUE, U64, measured, .name = "told")
#define FIELDS_fault_kind(F)							\
	F(KEY, WORD, kind, .heading = "MAJOR AND MINOR, BY KIND")		\
	F(COUNTER, U64, count, COLUMN(">COUNT", UNIT_COUNT),			\
	  METRIC("faults_by_kind", "Major and minor faults."))			\
	F(COUNTER, U64, total_ns, COLUMN(">TOTAL", UNIT_NS),			\
	  METRIC("fault_kind_seconds", "Time in major and minor faults."))
#define FIELDS_throttle(F)							\
	F(COUNTER, U64, count)							\
	F(COUNTER, U64, total_ns, METRIC("throttle_seconds", "Time throttled above memory.high.")) \
	CAUSES(F, COUNTER)
#define FIELDS_hint(F)								\
	F(KEY, S64, cpu_node) F(KEY, S64, memory_node)				\
	F(COUNTER, U64, count, METRIC("hint_faults", "NUMA hint faults."))
#define FIELDS_scanner(F)							\
	F(COUNTER, U64, ptes, METRIC("scanned_ptes", "PTEs marked by the scanner."),	\
	  .needs = FIGURE_PTES) CAUSES(F, COUNTER) TIMED(F)
#define FIELDS_balancer(F)							\
	F(COUNTER, U64, in_fault_ns) F(COUNTER, U64, outside_ns)		\
	F(COUNTER, U64, guest_ns, .sparse = true) CAUSES(F, COUNTER)
#define FIELDS_pingpong(F) F(COUNTER, U64, sampled_moves)
#define FIELDS_calls(F)								\
	F(KEY, WORD, reason) F(COUNTER, U64, count)				\
	F(COUNTER, U64, failed_pages,						\
	  METRIC("migration_failed_pages", "Pages that failed to migrate."))	\
	F(COUNTER, U64, thp_failed) F(COUNTER, U64, thp_split) F(COUNTER, U64, futile_ns)	\
	F(COUNTER, U64, unplaced_pages) F(COUNTER, U64, uncounted_pages)	\
	F(COUNTER, U64, mmu_notifier_ns, .needs = FIGURE_CAUSE(NC_MMU_NOTIFIER), .sparse = true) \
	INTERNAL(F, base_count) INTERNAL(F, large_count) INTERNAL(F, mixed_count)	\
	F(COUNTER, U64, others_pages, .sparse = true)
#define FIELDS_latency(F) F(KEY, WORD, reason) F(KEY, WORD, size) TIMED(F)
#define FIELDS_migration(F)							\
	ROUTE(F) F(KEY, WORD, reason)						\
	F(COUNTER, U64, pages, METRIC("migrated_pages", "Base pages migrated."))	\
	F(COUNTER, U64, folios)							\
	F(COUNTER, U64, total_ns, METRIC("migration_seconds", "Time spent migrating."))
#define FIELDS_stayed(F)							\
	ROUTE(F) F(KEY, WORD, stage) F(KEY, WORD, cause)			\
	F(COUNTER, U64, pages, METRIC("stayed_pages", "Pages that the balancer could not move.")) \
	F(COUNTER, U64, pinned_pages, .needs = FIGURE_FAULT_PAYERS, .sparse = true)		\
	F(COUNTER, U64, no_huge_pages, .needs = FIGURE_FAULT_PAYERS, .sparse = true)	\
	F(COUNTER, U64, limited_pages, .sparse = true)
#define FIELDS_pair(F)								\
	ROUTE(F) F(COUNTER, U64, pingpong_pages, .needs = FIGURE_PINGPONG,	\
	  METRIC("pingpong_pages", "Pages that returned to the node they had just left."))	\
	F(COUNTER, U64, tier_return_pages, .needs = FIGURE_TIERING, .sparse = true) TIMED(F)
#define FIELDS_process(F)							\
	F(KEY, U64, id, .personal = true) F(VALUE, S64, pid, .personal = true)	\
	F(VALUE, WORD, comm, .personal = true) F(VALUE, U64, cgroup_id)		\
	F(VALUE, U64, nr_mems, .internal = true) F(VALUE, S64, flow_src, .internal = true)	\
	F(VALUE, S64, flow_dst, .internal = true) F(VALUE, WORD, reapers, .internal = true)	\
	COST(F) F(VALUE, U64, flow_unsure, .internal = true)			\
	TALLY(F, held, FIGURE_COST) HOLDER(F) TALLY(F, limit, FIGURE_CAUSE(NC_RECLAIM))	\
	TALLY(F, high, FIGURE_THROTTLES) TALLY(F, cow_thp, FIGURE_KINDS)	\
	TALLY(F, futile, FIGURE_FAULT_PAYERS)					\
	EVIDENCE(F, VALUE, WORD, futility, FIGURE_FAULT_PAYERS)			\
	TALLY(F, pinned, FIGURE_FAULT_PAYERS) TALLY(F, no_huge, FIGURE_FAULT_PAYERS)	\
	EVIDENCE(F, COUNTER, U64, split_count, FIGURE_SPLITS) FATES(F)		\
	TALLY(F, guest, FIGURE_GUESTS) TALLY(F, guest_cost, FIGURE_GUESTS)	\
	EVIDENCE(F, VALUE, S64, vcpu_tid, FIGURE_GUESTS)			\
	EVIDENCE(F, VALUE, WORD, vcpu_comm, FIGURE_GUESTS)			\
	TALLY(F, notifier, FIGURE_CAUSE(NC_MMU_NOTIFIER))			\
	TIER_MOVES(F, promoted) TIER_MOVES(F, demoted)				\
	INTERNAL(F, called_pages) INTERNAL(F, called_ns)			\
	EVIDENCE(F, COUNTER, U64, scans, FIGURE_OWN_SCANS)			\
	EVIDENCE(F, COUNTER, U64, marked_pages, FIGURE_OWN_SCANS | FIGURE_PTES)	\
	SKIP_REASONS(SKIPS, F) F(VALUE, WORD, policy, .internal = true, .sparse = true)	\
	NODE_MASK(F, policy_nodes) NODE_MASK(F, cpuset_nodes) NODE_MASK(F, busy_nodes)
#define FIELDS_process_total(F) COST(F)
#define FIELDS_slow_total(F) F(COUNTER, U64, count) INTERNAL(F, maybe_dropped)
#define FIELDS_slow(F)								\
	F(KEY, U64, end_ns) F(KEY, U64, seq) F(VALUE, U64, latency_ns) F(VALUE, WORD, kind)	\
	F(VALUE, WORD, detail) F(VALUE, S64, pid) F(VALUE, S64, tid) F(VALUE, WORD, comm)	\
	F(VALUE, S64, cpu) F(VALUE, S64, node) F(VALUE, S64, src) F(VALUE, S64, dst)	\
	F(VALUE, U64, pages) F(VALUE, U64, address, .sparse = true)		\
	F(VALUE, WORD, fault_kind, .sparse = true) F(VALUE, WORD, mapping, .sparse = true)	\
	F(VALUE, WORD, file, .sparse = true) HOLDER(F) CAUSES(F, VALUE) CGROUP_ID(F) CODE(F)
#define FIELDS_open_total(F) \
	F(VALUE, U64, count) F(VALUE, U64, total_ns) F(VALUE, U64, maybe_more, .sparse = true)
#define FIELDS_open_fault(F)							\
	F(KEY, S64, tid) F(VALUE, S64, pid) F(VALUE, WORD, comm) F(VALUE, U64, open_ns)	\
	F(VALUE, U64, address) F(VALUE, WORD, cause) CGROUP_ID(F)

/*
 * The kinds of line in debugfs and in recordings: T(name, struct schema from its presence on).
 * for_each_fault() needs guest_fault to follow fault.
 */
#define CORE_TABLES(T)								\
	T(window, COUNTS) T(machine, STATE) T(node, STATE) T(date, STATE)	\
	T(scope, STATE)								\
	T(tier, STATE, .json = "tiers", .optional = true)			\
	T(module, STATE, .json = "module") T(clock, STATE) T(probe, STATE)	\
	T(cause, STATE) T(kinds, STATE) T(tiering, STATE)			\
	T(lost, COUNTS) T(vmstat, COUNTS) T(untimed, COUNTS) T(pingpong, COUNTS)	\
	T(fault, COUNTS, FIGURE_FAULTS, "faults")				\
	T(guest_fault, COUNTS, FIGURE_GUESTS, "guest_faults")			\
	T(fault_kind, COUNTS, FIGURE_KINDS, "fault_kinds")			\
	T(throttle, COUNTS, FIGURE_THROTTLES, "throttling")			\
	T(hint, COUNTS, FIGURE_HINTS, "hints")					\
	T(scanner, COUNTS, FIGURE_SCANS, "scanner") T(balancer, COUNTS)		\
	T(calls, COUNTS, FIGURE_CALLS, "migration_calls")			\
	T(latency, COUNTS, FIGURE_ROUTES, "migration_latency")			\
	T(migration, COUNTS, FIGURE_ROUTES, "migrations")			\
	T(stayed, COUNTS, FIGURE_OUTCOMES, "stayed")				\
	T(pair, COUNTS, FIGURE_ROUTES, "node_pairs")				\
	T(process, COUNTS, .unsummed = true) T(process_total, COUNTS)		\
	T(slow_total, COUNTS) T(slow, EVENTS, .json = "slow_events")		\
	T(open_total, MOMENT, FIGURE_ABORTS, "open_total")			\
	T(open_fault, MOMENT, FIGURE_ABORTS, "open_faults")

/* The total is the sum of the next four. Then come three parts of those, and one beside them. */
#define FIELDS_stall(F)								\
	F(COUNTER, U64, total_ns)						\
	F(COUNTER, U64, hint_ns, .needs = FIGURE_HINT_TIME)			\
	F(COUNTER, U64, followup_ns, .needs = FIGURE_HINT_TIME | FIGURE_OUTCOMES)	\
	F(COUNTER, U64, scan_ns, .needs = FIGURE_SCANS)				\
	F(COUNTER, U64, outside_ns, .needs = FIGURE_CALLS)			\
	F(COUNTER, U64, in_fault_migration_ns, .needs = FIGURE_HINT_TIME)	\
	F(COUNTER, U64, offcpu_ns, .needs = FIGURE_HINT_TIME)			\
	F(COUNTER, U64, guest_ns, .needs = FIGURE_GUESTS | FIGURE_DETAIL)	\
	F(COUNTER, U64, wait_ns, .needs = FIGURE_WAITS)				\
	F(COUNTER, U64, cost_ns, .needs = FIGURE_COST)				\
	F(COUNTER, CAUSES, causes, .needs = FIGURE_COST | FIGURE_DETAIL)
#define FIELDS_bucket(F) F(KEY, U64, from_ns) F(KEY, U64, to_ns) F(KEY, U64, count)

#define CORE_DERIVED(T) T(bucket, DERIVED) T(stall, DERIVED)

/* Adds the costs of one row to those of another, of any kind that has them. */
#define ADD_COST(role, type, name, ...) \
	add_counters((u64 *)&sum_->name, (const u64 *)&row_->name, sizeof(sum_->name));
#define add_cost(sum, row) ({ typeof(sum) sum_ = (sum); typeof(row) row_ = (row); COST(ADD_COST) })

#define DECLARE_U64(name) u64 name
#define DECLARE_S64(name) s64 name
#define DECLARE_REAL(name) double name
#define DECLARE_WORD(name) char name[32]
#define DECLARE_LINE(name) char name[160]
#define DECLARE_NAME(name) char name[256]
#define DECLARE_PROSE(name) char name[640]
#define DECLARE_PATH(name) char name[4096]
#define DECLARE_HIST(name) struct hist name
#define DECLARE_CAUSES(name) u64 name[NC_CAUSES]
#define DECLARE_COARSE(name) u64 name[OCTAVES]
#define DECLARE_FIELD(role, type, name, ...) DECLARE_##type(name);
#define DECLARE_ROW(name, ...) struct name##_row { FIELDS_##name(DECLARE_FIELD) };
#define DECLARE_ID(name, ...) TABLE_##name,
/* For a subject's header. Its tables get their ids as the reader starts. */
#define DECLARE_TABLE(name, ...) DECLARE_ROW(name) extern enum table_id TABLE_##name;

CORE_TABLES(DECLARE_ROW)
CORE_DERIVED(DECLARE_ROW)

#define MAX_TABLES 64

/* Those of a snapshot are below nr_tables. Derived rows have theirs from MAX_TABLES on. */
enum table_id { CORE_TABLES(DECLARE_ID) LAST_TABLE = MAX_TABLES - 1, CORE_DERIVED(DECLARE_ID) };

/* A node's is the largest. */
union any_row {
	struct node_row node;
};

struct schema {
	const char *name;
	size_t row_size;
	const struct field *fields;	/* ends with an empty one */
	const struct field *last;	/* before that */
	void (*add)(void *sum, const void *row);
	enum presence presence;
	u64 needs;			/* figures */
	const char *json;		/* its key in a report, if it goes there as it is */
	bool optional;			/* null in JSON while it has no rows */
	bool unsummed;			/* report_add() leaves it to code that bounds its size */
};

/* What a line names: a field, or one cause of a field of causes. Keys come first. */
struct cell {
	const char *name;
	const struct field *field;
	size_t offset;
};

#define MAX_CELLS 96

struct cells {
	struct cell *items;
	size_t count;
};

extern const struct schema *schemas[2 * MAX_TABLES];
extern enum table_id nr_tables;

enum table_id schema_register(const struct schema *schema);
enum table_id table_named(const char *kind);
const struct field *field_named(enum table_id table, const char *name);
const struct cells *cells_of(enum table_id table);

#define BUCKET(hist, i) \
	((struct bucket_row) { nc_bucket_start(i), nc_bucket_start((i) + 1), (hist)->buckets[i] })

#define for_each_field(field, table) \
	for (const struct field *field = schema_of(table)->fields; (field)->name; (field)++)

static inline const struct schema *schema_of(enum table_id table)
{
	return schemas[table];
}

static inline void *field_in(const struct field *field, const void *row)
{
	return (char *)row + field->offset;
}

/* @size is in bytes. */
static inline void add_counters(u64 *sum, const u64 *counters, size_t size)
{
	for (size_t i = 0; i < size / sizeof(u64); i++)
		sum[i] += counters[i];
}

static inline u64 field_u64(const struct field *field, const void *row)
{
	return *(u64 *)field_in(field, row);
}

static inline void add_field(enum role role, void *sum, const void *value, size_t size)
{
	if (role == VALUE)
		memcpy(sum, value, size);
	else if (role != KEY)
		add_counters(sum, value, size);
}

#define TYPE_WORD TYPE_TEXT
#define TYPE_LINE TYPE_TEXT
#define TYPE_NAME TYPE_TEXT
#define TYPE_PROSE TYPE_TEXT
#define TYPE_PATH TYPE_TEXT
#define TYPE_COARSE TYPE_U64

#define DESCRIBE_FIELD(role, type, name, ...) \
	{ #name, role, TYPE_##type, offsetof(row, name), sizeof(((row *)0)->name), __VA_ARGS__ },

/* Written out for each kind, as a long report spends much of its time here. */
#define ADD_FIELD(role, type, name, ...) add_field(role, &sum->name, &row->name, sizeof(sum->name));
#define DEFINE_ADD(name, ...)						\
	static void add_##name##_row(void *restrict to, const void *restrict from) \
	{								\
		const struct name##_row *row = from;			\
		struct name##_row *sum = to;				\
									\
		FIELDS_##name(ADD_FIELD)				\
	}

/* A block for each, so that "row" can name another type in each. */
#define SCHEMA(name, ...) ({								\
	typedef struct name##_row row;							\
	static const struct field fields[] = { FIELDS_##name(DESCRIBE_FIELD) {} };	\
	static const struct schema schema = {						\
		#name, sizeof(row), fields, fields + ARRAY_SIZE(fields) - 2, add_##name##_row,	\
		__VA_ARGS__								\
	};										\
											\
	&schema;									\
})

#define DEFINE_ID(name, ...) enum table_id TABLE_##name;
#define REGISTER(name, ...) TABLE_##name = schema_register(SCHEMA(name, __VA_ARGS__));
/* For a subject's subject.c. */
#define DEFINE_TABLES(LIST) LIST(DEFINE_ID) LIST(DEFINE_ADD) \
	__attribute__((__constructor__)) static void register_tables(void) { LIST(REGISTER) }

#endif
