/* SPDX-License-Identifier: GPL-2.0 */
/* arm64's architected counter. */
#ifndef NC_COMPAT_COUNTER_H
#define NC_COMPAT_COUNTER_H

/*
 * Since 5.16 these inline reads have their barrier. The kernel's own function then has the
 * name of the counter that it reads, and another name where it works around an erratum.
 */
#if defined(CONFIG_ARM64) && defined(NC_HAVE_ORDERED_COUNTER)
#include <asm/arch_timer.h>

#define nc_counter_reader() arch_timer_read_counter
#define nc_virtual_counter() arch_timer_read_cntvct_el0()
#define nc_physical_counter() arch_timer_read_cntpct_el0()
#else
#define nc_counter_reader() NULL
#define nc_virtual_counter() 0
#define nc_physical_counter() 0
#endif

#define NC_SYM_VIRTUAL_COUNTER "arch_counter_get_cntvct"
#define NC_SYM_PHYSICAL_COUNTER "arch_counter_get_cntpct"

#endif
