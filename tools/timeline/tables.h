/* SPDX-License-Identifier: GPL-2.0 */
/* The row of the timeline. */
#ifndef NC_TIMELINE_TABLES_H
#define NC_TIMELINE_TABLES_H

#include "core/model/snapshot.h"

/* A stretch of the timeline. */
#define FIELDS_point(F)								\
	F(KEY, U64, start_ns) F(COUNTER, U64, window_ns)			\
	F(COUNTER, U64, hint_faults, COLUMN(">HINT FAULTS", UNIT_COUNT))	\
	F(COUNTER, U64, hint_local, COLUMN(">LOCAL", UNIT_SHARE))		\
	F(COUNTER, U64, pages_migrated, COLUMN(">MiB BALANCED", UNIT_PAGES))	\
	F(COUNTER, U64, stall_ns, COLUMN(">STALL", UNIT_NS))			\
	F(COUNTER, COARSE, hint_octaves, .internal = true)			\
	F(COUNTER, COARSE, fault_octaves, .internal = true)

#define TIMELINE_TABLES(T) T(point, DERIVED)

TIMELINE_TABLES(DECLARE_TABLE)

#endif
