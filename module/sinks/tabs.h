/* SPDX-License-Identifier: GPL-2.0 */
/* Each CPU runs a tab for the process that last took a plain fault on it; see core/dues.h. */
#ifndef NC_SINKS_TABS_H
#define NC_SINKS_TABS_H

#include "core/dues.h"
#include "sinks/payer.h"

void nc_tab_open(void);
void nc_tabs_pay(void);

/* For a @hint fault or a follow-up of the current process, on @tab's CPU. */
static __always_inline bool nc_tab_is_open(const struct nc_tab *tab, bool hint)
{
	struct nc_payer payer = nc_payer_of(current);

	return nc_is_same_payer(&tab->payer, &payer) && (!hint || tab->dues.hint_faults < tab->limit);
}

#endif
