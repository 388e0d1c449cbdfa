/* SPDX-License-Identifier: GPL-2.0 */
/* A copy of what a memory policy says. */
#ifndef NC_SITES_POLICY_H
#define NC_SITES_POLICY_H

#include "compat/balancer.h"

struct nc_policy {
	const char *name;	/* NULL if there is none, which is the default */
	unsigned long nodes;	/* the first word of its mask */
	int meant_node;		/* for a page that the current thread touches; NUMA_NO_NODE if any will do */
	bool stops_scans;
};

/* The VMA must be locked. */
struct nc_policy nc_policy_of_vma(const struct vm_area_struct *vma);
struct nc_policy nc_own_policy(void);

#endif
