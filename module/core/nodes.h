/* SPDX-License-Identifier: GPL-2.0 */
/* What the module asks about the machine's nodes. */
#ifndef NC_CORE_NODES_H
#define NC_CORE_NODES_H

#include <linux/jump_label.h>

DECLARE_STATIC_KEY_FALSE(nc_tiers_key);

void nc_nodes_init(void);
bool nc_node_is_full(int node, unsigned long pages);
bool nc_node_has_block(int node, unsigned int order);

/* Whether some nodes may be a slower tier of memory. If not, this is a no-op instruction. */
#define nc_may_have_tiers() static_branch_unlikely(&nc_tiers_key)

#endif
