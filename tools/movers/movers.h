/* SPDX-License-Identifier: GPL-2.0 */
/* Who moved whose pages, and how long those owners waited for it. */
#ifndef NC_MOVERS_MOVERS_H
#define NC_MOVERS_MOVERS_H

#include "core/model/report.h"

/* A pid of 0 is not known. */
#define MOVER(F, role) F(role, S64, pid) F(role, WORD, comm)
#define OWNER(F, role) F(role, S64, owner_pid) F(role, WORD, owner_comm)
#define WAITS(F) F(COUNTER, U64, wait_count, .sparse = true) F(COUNTER, U64, wait_ns, .sparse = true)
#define PHASE_TIMES(F)							\
	INTERNAL(F, allocate_ns) INTERNAL(F, unmap_ns) INTERNAL(F, flush_ns)	\
	INTERNAL(F, copy_ns) INTERNAL(F, remap_ns)
/* A scope has all rows, and is told which concern it. */
#define WHOSE(F) CGROUP_ID(F) F(VALUE, U64, in_scope, .sparse = true)

#define FIELDS_mover(F)									\
	F(KEY, U64, id) MOVER(F, VALUE) F(VALUE, WORD, reason) F(COUNTER, U64, count)	\
	F(COUNTER, U64, pages) F(COUNTER, U64, total_ns) PHASE_TIMES(F) WHOSE(F)
#define FIELDS_owner(F) \
	F(KEY, U64, id) MOVER(F, VALUE) OWNER(F, VALUE) F(COUNTER, U64, pages) WAITS(F) WHOSE(F)
/* The reader joins those two, and the balancer's moves, into this. */
#define FIELDS_move(F)									\
	MOVER(F, KEY) OWNER(F, KEY) F(VALUE, WORD, reason) F(COUNTER, U64, pages)	\
	F(COUNTER, U64, total_ns) WAITS(F) PHASE_TIMES(F)
#define MOVERS_TABLES(T) T(mover, COUNTS) T(owner, COUNTS) T(move, NEVER)

MOVERS_TABLES(DECLARE_TABLE)

/* The module's name for the moves that a change of a cpuset asks for. */
#define CPUSET "cpuset"

void keep_moves_of_scope(struct snapshot *window);
void find_moves(struct snapshot *moves, const struct snapshot *window);

#endif
