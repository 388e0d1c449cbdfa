/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kinds of line in debugfs and in recordings. Each list below yields a
 * structure, and the description by which its rows are parsed, subtracted, added
 * and written. A new field or kind of line needs nothing more.
 */
#ifndef NC_MODEL_SCHEMA_H
#define NC_MODEL_SCHEMA_H

#include "model/hist.h"

enum role {
	KEY,		/* tells rows apart */
	COUNTER,	/* only grows; a window holds the difference */
	VALUE,		/* a window holds the latest */
	MARGIN,		/* an uncertainty; a window has that of both its ends */
};

enum type { TYPE_U64, TYPE_S64, TYPE_TEXT, TYPE_HIST };

enum nature {
	STATE,		/* describes the machine, and is in every window */
	COUNTS,		/* is in a window if a counter grew */
	EVENTS,		/* is in the window in which it first appears */
};

/* F(role, type, name); a type is U64, S64, WORD, LINE, PATH or HIST. */
#define TIMED(F) F(COUNTER, U64, count) F(COUNTER, U64, total_ns) F(COUNTER, HIST, hist)
#define ROUTE(F) F(KEY, S64, src) F(KEY, S64, dst)
#define COST(F)									\
	F(COUNTER, U64, stall_ns) F(COUNTER, U64, scan_ns) F(COUNTER, U64, wait_ns)	\
	F(COUNTER, U64, migrate_ns) F(COUNTER, U64, hint_faults)		\
	F(COUNTER, U64, hint_local) F(COUNTER, U64, pages_migrated)

/* The reader makes these four. */
#define FIELDS_window(F) F(COUNTER, U64, ns) F(COUNTER, U64, reloads) F(COUNTER, U64, switches)
#define FIELDS_machine(F)							\
	F(VALUE, LINE, kernel) F(VALUE, WORD, arch) F(VALUE, U64, page_size)	\
	F(VALUE, U64, nr_cpus) F(VALUE, S64, balancing) F(VALUE, WORD, thp)	\
	F(VALUE, WORD, thp_defrag) F(VALUE, U64, thp_size)
#define FIELDS_node(F)								\
	F(KEY, S64, id) F(VALUE, PATH, cpus) F(VALUE, U64, memory_bytes) F(VALUE, PATH, distances)
#define FIELDS_cgroup(F) F(KEY, U64, id) F(VALUE, PATH, path)

#define FIELDS_module(F)							\
	F(VALUE, WORD, version) F(VALUE, U64, loaded_ns) F(VALUE, U64, switches)	\
	F(VALUE, LINE, probes) F(VALUE, U64, slow_us) F(VALUE, U64, pingpong_ms)	\
	F(VALUE, U64, max_tasks) F(VALUE, U64, max_processes) F(VALUE, U64, table_bytes)
#define FIELDS_clock(F) F(VALUE, U64, now_ns)
#define FIELDS_probe(F)								\
	F(KEY, WORD, name) F(VALUE, WORD, state) F(VALUE, WORD, hook)		\
	F(VALUE, LINE, symbol) F(VALUE, U64, fired) F(VALUE, LINE, why)
#define FIELDS_lost(F) F(KEY, WORD, kind) F(COUNTER, U64, count)
#define FIELDS_vmstat(F)							\
	F(KEY, WORD, name) F(COUNTER, U64, events) F(COUNTER, U64, unsure) F(MARGIN, U64, moving)
#define FIELDS_untimed(F)							\
	F(COUNTER, U64, faults) F(COUNTER, U64, hint_faults) F(COUNTER, U64, thp_allocs)	\
	F(COUNTER, U64, unfinished)
#define FIELDS_fault(F)								\
	F(KEY, WORD, class) F(KEY, S64, node) F(KEY, WORD, size)		\
	F(COUNTER, U64, offcpu_count) F(COUNTER, U64, offcpu_ns) TIMED(F)
#define FIELDS_hint(F) F(KEY, S64, cpu_node) F(KEY, S64, memory_node) F(COUNTER, U64, count)
#define FIELDS_scanner(F) F(COUNTER, U64, ptes) TIMED(F)
#define FIELDS_skip(F) F(KEY, WORD, reason) F(COUNTER, U64, count)
#define FIELDS_balancer(F) F(COUNTER, U64, in_fault_ns) F(COUNTER, U64, outside_ns)
#define FIELDS_pingpong(F) F(COUNTER, U64, sampled_moves)
#define FIELDS_calls(F)								\
	F(KEY, WORD, reason) F(COUNTER, U64, count) F(COUNTER, U64, failed_pages)	\
	F(COUNTER, U64, thp_failed) F(COUNTER, U64, thp_split) F(COUNTER, U64, futile_ns)	\
	F(COUNTER, U64, unplaced_pages) F(COUNTER, U64, uncounted_pages)
#define FIELDS_phase(F) F(KEY, WORD, reason) F(KEY, WORD, name) F(COUNTER, U64, total_ns)
#define FIELDS_latency(F) F(KEY, WORD, reason) F(KEY, WORD, size) TIMED(F)
#define FIELDS_migration(F)							\
	ROUTE(F) F(KEY, WORD, reason) F(COUNTER, U64, pages) F(COUNTER, U64, folios)	\
	F(COUNTER, U64, total_ns)
#define FIELDS_stayed(F) ROUTE(F) F(KEY, WORD, stage) F(KEY, WORD, cause) F(COUNTER, U64, pages)
#define FIELDS_pair(F) ROUTE(F) F(COUNTER, U64, pingpong_pages) TIMED(F)
#define FIELDS_task_move(F) ROUTE(F) F(KEY, WORD, kind) F(COUNTER, U64, count)
#define FIELDS_process(F)							\
	F(KEY, U64, id) F(VALUE, S64, pid) F(VALUE, WORD, comm) F(VALUE, U64, cgroup_id)	\
	F(VALUE, U64, nr_mems) F(VALUE, S64, flow_src) F(VALUE, S64, flow_dst)	\
	F(VALUE, WORD, reapers) COST(F)
#define FIELDS_process_total(F) COST(F)
#define FIELDS_slow_total(F) F(COUNTER, U64, count)
#define FIELDS_slow(F)								\
	F(KEY, U64, end_ns) F(KEY, U64, seq) F(VALUE, U64, latency_ns) F(VALUE, WORD, kind)	\
	F(VALUE, WORD, detail) F(VALUE, S64, pid) F(VALUE, S64, tid) F(VALUE, WORD, comm)	\
	F(VALUE, S64, cpu) F(VALUE, S64, node) F(VALUE, S64, src) F(VALUE, S64, dst)	\
	F(VALUE, U64, pages)

#define TABLES(T)								\
	T(window, COUNTS) T(machine, STATE) T(node, STATE) T(cgroup, STATE)	\
	T(module, STATE) T(clock, STATE) T(probe, STATE) T(lost, COUNTS)	\
	T(vmstat, COUNTS) T(untimed, COUNTS) T(fault, COUNTS) T(hint, COUNTS)	\
	T(scanner, COUNTS) T(skip, COUNTS) T(balancer, COUNTS) T(pingpong, COUNTS)	\
	T(calls, COUNTS) T(phase, COUNTS) T(latency, COUNTS) T(migration, COUNTS)	\
	T(stayed, COUNTS) T(pair, COUNTS) T(task_move, COUNTS) T(process, COUNTS)	\
	T(process_total, COUNTS) T(slow_total, COUNTS) T(slow, EVENTS)

#define DECLARE_U64(name) u64 name
#define DECLARE_S64(name) s64 name
#define DECLARE_WORD(name) char name[32]
#define DECLARE_LINE(name) char name[160]
#define DECLARE_PATH(name) char name[4096]
#define DECLARE_HIST(name) struct hist name
#define DECLARE_FIELD(role, type, name) DECLARE_##type(name);
#define DECLARE_ROW(name, nature) struct name##_row { FIELDS_##name(DECLARE_FIELD) };
#define DECLARE_MEMBER(name, nature) struct name##_row name;
#define DECLARE_ID(name, nature) TABLE_##name,

TABLES(DECLARE_ROW)

union any_row {
	TABLES(DECLARE_MEMBER)
};

enum table_id { TABLES(DECLARE_ID) NR_TABLES };

struct field {
	const char *name;
	enum role role;
	enum type type;
	size_t offset, size;
};

struct schema {
	const char *name;
	enum nature nature;
	size_t row_size;
	const struct field *fields;	/* ends with an empty one */
};

const struct schema *schema_of(enum table_id table);

#define for_each_field(field, table) \
	for (const struct field *field = schema_of(table)->fields; (field)->name; (field)++)

static inline void *field_in(const struct field *field, const void *row)
{
	return (char *)row + field->offset;
}

#endif
