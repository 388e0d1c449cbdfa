/* SPDX-License-Identifier: GPL-2.0 */
/* The rows of cgroups. The reader makes those of the table "cgroup". */
#ifndef NC_CGROUPS_TABLES_H
#define NC_CGROUPS_TABLES_H

#include "core/model/snapshot.h"

#define FIELDS_cgroup(F)							\
	F(KEY, U64, id) F(VALUE, PATH, path) F(VALUE, LINE, ancestors, .sparse = true)
/* In a window, all of a cgroup's is in set 0, and is only what no process row has. */
#define FIELDS_evicted(F) F(KEY, U64, set) F(KEY, U64, cgroup_id) COST(F)
#define FIELDS_ancestry(F) F(KEY, U64, cgroup_id) F(KEY, U64, set) F(VALUE, LINE, ids)

#define CGROUPS_TABLES(T) \
	T(cgroup, STATE, .unsummed = true) T(evicted, NEVER, .unsummed = true) T(ancestry, NEVER)

CGROUPS_TABLES(DECLARE_TABLE)

#endif
