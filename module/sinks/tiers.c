// SPDX-License-Identifier: GPL-2.0
/* Decides whether moves between tiers are looked for. */
#include "sinks/tiers.h"

DEFINE_STATIC_KEY_FALSE(nc_tiers_key);

/* A slower tier is made of nodes without CPUs, and those that come later are possible now. */
void nc_tiers_init(void)
{
	if (__is_defined(NC_HAVE_DEMOTION) && num_possible_nodes() > num_node_state(N_CPU))
		static_branch_enable(&nc_tiers_key);
}
