/* SPDX-License-Identifier: GPL-2.0 */
/* Each CPU runs a tab for the process that last took a plain fault on it; see core/dues.h. */
#ifndef NC_SINKS_TABS_H
#define NC_SINKS_TABS_H

#include <linux/spinlock.h>

#include "core/dues.h"
#include "sinks/payer.h"

/**
 * struct nc_tab - a CPU's dues, and whose they are
 * @payer: changed only by the CPU, under @lock, once all is paid
 * @limit: the hint faults in @dues at which it must be opened again; only the CPU's
 * @dues: written only by the CPU
 * @lock: for paying; it nests outside a process set's
 * @paid: the part of @dues that is in rows
 */
struct nc_tab {
	struct nc_payer payer;
	u64 limit;
	struct nc_dues dues;
	raw_spinlock_t lock;
	struct nc_dues paid;
};

void nc_tab_open(void);
void nc_tabs_pay(void);

/* For a @hint fault or a follow-up of the current process, on @tab's CPU. */
static __always_inline bool nc_tab_is_open(const struct nc_tab *tab, bool hint)
{
	struct nc_payer payer = nc_payer_of(current);

	return nc_is_same_payer(&tab->payer, &payer) && (!hint || tab->dues.hint_faults < tab->limit);
}

#endif
