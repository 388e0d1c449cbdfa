/* SPDX-License-Identifier: GPL-2.0 */
/* A result that numacost nodes saved, for use in a report. */
#ifndef NC_NODES_NODE_COSTS_H
#define NC_NODES_NODE_COSTS_H

#include "core/base/error.h"
#include "nodes/tables.h"

__must_check struct error *node_costs_load(const char *path, struct snapshot *costs);
__must_check struct error *node_costs_attach(const struct snapshot *costs, struct snapshot *window);

#endif
