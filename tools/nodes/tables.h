/* SPDX-License-Identifier: GPL-2.0 */
/* What numacost nodes measured, as a row for each pair of nodes. */
#ifndef NC_NODES_TABLES_H
#define NC_NODES_TABLES_H

#include "core/model/snapshot.h"

#define FIELDS_node_cost(F)							\
	F(KEY, S64, cpu_node) F(KEY, S64, memory_node) F(VALUE, U64, latency_ns)	\
	F(VALUE, U64, spread_ns) F(VALUE, U64, bytes_per_s)

#define NODES_TABLES(T) T(node_cost, STATE, .json = "node_costs", .optional = true)

NODES_TABLES(DECLARE_TABLE)

#endif
