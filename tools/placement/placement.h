/* SPDX-License-Identifier: GPL-2.0 */
/* --placement: looks at where the largest processes' memory lies, and follows their threads. */
#ifndef NC_PLACEMENT_PLACEMENT_H
#define NC_PLACEMENT_PLACEMENT_H

#include "core/render/sections.h"

#define FIELDS_looks(F)								\
	F(VALUE, U64, count) F(VALUE, U64, total_ns) F(VALUE, U64, left_out_ns)	\
	F(VALUE, U64, unread)
#define FIELDS_watched(F)							\
	F(KEY, S64, pid) F(VALUE, WORD, comm) F(VALUE, U64, looks) F(VALUE, U64, busy_ns)	\
	F(VALUE, U64, pinned_bytes) F(VALUE, LINE, mems)
#define FIELDS_placement(F)							\
	F(KEY, S64, pid) F(KEY, WORD, kind) F(KEY, S64, node) F(VALUE, U64, bytes)	\
	F(VALUE, U64, start_bytes) F(VALUE, U64, bound_bytes) F(VALUE, U64, shared_bytes)
#define FIELDS_residence(F)							\
	F(KEY, S64, pid) F(KEY, S64, node) F(VALUE, U64, threads)		\
	F(VALUE, U64, start_threads) F(VALUE, U64, cpu_ns) F(VALUE, U64, last_busy_ns)

#define PLACEMENT_TABLES(T) \
	T(looks, STATE) T(watched, STATE) T(placement, STATE) T(residence, STATE)

PLACEMENT_TABLES(DECLARE_TABLE)

#define size_of_process(window, pid_) sum_rows(row, window, placement, bytes, row->pid == (pid_))

extern const struct kind {
	const char *name, *label, *heading;
} memory_kinds[4];

struct task {
	s64 id;
	char comm[32];
	u64 cpu_ns;		/* so far */
	u64 start;		/* in clock ticks since the boot */
	s64 cpu;		/* on which it last ran */
	u64 bytes;		/* of a process, once it is a candidate for a look */
};

struct tasks {
	struct task *items;	/* sorted by id */
	size_t count;
};

bool task_read(struct task *task, const char *folder, s64 id);
struct tasks tasks_list(const char *folder);
u64 process_bytes(s64 pid, const char *name);

bool maps_read(struct snapshot *rows, s64 pid, u64 deadline_ns);

section_fn render_left_out, render_placement;

#endif
