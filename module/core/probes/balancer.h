/* SPDX-License-Identifier: GPL-2.0 */
/* The balancer gives no reason for leaving a folio where it is, so its tests are applied here. */
#ifndef NC_CORE_PROBES_BALANCER_H
#define NC_CORE_PROBES_BALANCER_H

#include <linux/cpuset.h>

#include "compat/balancer.h"
#include "compat/folios.h"
#include "core/terms.h"

/*
 * A driver's pin says so. Others, such as a pipe's, are only a reference that no mapping
 * accounts for; but so is that of a thread which has taken the folio off its list to move it,
 * or waits for one that has. Only for a folio that PMDs map is the count cheap to be had.
 */
static inline bool nc_is_pinned(nc_folio_t *folio)
{
	int mappings = folio_entire_mapcount(folio);

	if (folio_maybe_dma_pinned(folio))
		return true;
	return mappings && folio_test_anon(folio) && !folio_test_swapcache(folio) &&
	       folio_test_lru(folio) && !folio_test_waiters(folio) &&
	       folio_ref_count(folio) > mappings + NC_MISPLACED_REFS;
}

/* The folio may be gone once a refusal is known, so this is asked when the move is wanted. */
static __always_inline enum nc_obstacle nc_likely_obstacle(nc_folio_t *folio,
							   struct vm_area_struct *vma)
{
	bool file = folio_is_file_lru(folio);

	if ((file ? vma->vm_flags & VM_EXEC : NC_SHARED_THP_STAYS && folio_order(folio)) &&
	    nc_folio_is_shared(folio))
		return NC_SHARED;
	if (file)
		return NC_DIRTY_STAYS && folio_test_dirty(folio) ? NC_DIRTY : NC_BUSY;
	return folio_order(folio) && nc_is_pinned(folio) ? NC_PINNED_THP : NC_BUSY;
}

enum nc_futility nc_futility_of(const struct vm_area_struct *vma, int node);

/* True only where that would find nothing. A thread may use no node that lacks memory. */
static __always_inline bool nc_is_free_to_come(const struct vm_area_struct *vma, int node, int here)
{
#ifdef CONFIG_NUMA
	if (vma->vm_policy || current->mempolicy)
		return false;
#endif
	/* A cpuset may be changing the mask; either answer will do. */
	return node != here && data_race(node_isset(here, cpuset_current_mems_allowed));
}

#endif
