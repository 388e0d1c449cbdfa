/* SPDX-License-Identifier: GPL-2.0 */
/* The rows that --placement makes. */
#ifndef NC_PLACEMENT_TABLES_H
#define NC_PLACEMENT_TABLES_H

#include "core/model/snapshot.h"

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

#endif
