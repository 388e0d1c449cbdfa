/* SPDX-License-Identifier: GPL-2.0 */
/* The state of each node's memory, as sysfs has it, and what a full node does to those who run there. */
#ifndef NC_MEMORY_MEMORY_H
#define NC_MEMORY_MEMORY_H

#include "core/render/json.h"

/*
 * A window has these counters only if it is @counted, and so began with a sample. Only a report
 * has the last two, which are of the sample in which the node was fullest.
 */
#define FIELDS_node_memory(F)									\
	F(KEY, S64, node) F(VALUE, U64, free_bytes) F(VALUE, U64, file_bytes)			\
	F(VALUE, U64, shmem_bytes) F(COUNTER, U64, spilled_pages, .sparse = true)		\
	F(COUNTER, U64, received_pages, .sparse = true) INTERNAL(F, counted)			\
	F(VALUE, U64, least_free_bytes, .sparse = true)						\
	F(VALUE, U64, cache_bytes, .internal = true, .sparse = true)
/* There is a row only while vm.zone_reclaim_mode is on. */
#define FIELDS_zone_reclaim(F) F(COUNTER, U64, evicted_pages)

#define MEMORY_TABLES(T) T(node_memory, NEVER, .unsummed = true) T(zone_reclaim, NEVER, 0, "zone_reclaim", true)

MEMORY_TABLES(DECLARE_TABLE)

/* findings.c */
char *explain_zone_reclaim(const struct snapshot *window, const char *who, const char *effect, const char *condition);

static inline bool nodes_reclaim(const struct snapshot *window)
{
	const char *mode = GET(window, machine)->zone_reclaim_mode;

	return *mode && !same(mode, "0");
}

#endif
