/* SPDX-License-Identifier: GPL-2.0 */
/* The balancer gives no reason for leaving a folio where it is, so its tests are applied here. */
#ifndef NC_PROBES_BALANCER_H
#define NC_PROBES_BALANCER_H

#include "compat.h"
#include "core/terms.h"

/* The folio may be gone once a refusal is known, so this is asked when the move is wanted. */
static __always_inline enum nc_obstacle nc_likely_obstacle(nc_folio_t *folio,
							   struct vm_area_struct *vma)
{
	bool file = folio_is_file_lru(folio);

	if ((file ? vma->vm_flags & VM_EXEC : NC_SHARED_THP_STAYS && folio_order(folio)) &&
	    nc_folio_mapcount(folio) > 1)
		return NC_SHARED;
	return file && folio_test_dirty(folio) ? NC_DIRTY : NC_BUSY;
}

#endif
