/* SPDX-License-Identifier: GPL-2.0 */
/* What the probes on moves and hint faults add to the fates, while those are on. */
#ifndef NC_PROBES_FATES_H
#define NC_PROBES_FATES_H

#include "compat/folios.h"
#include "probes/probe.h"

void nc_fates_note_move(nc_folio_t *old, nc_folio_t *new, bool by_balancer);
void nc_fates_note_hint(nc_folio_t *folio, bool local);

#endif
