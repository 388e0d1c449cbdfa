/* SPDX-License-Identifier: GPL-2.0 */
/* The coarse clock of the tables that remember moves. */
#ifndef NC_SINKS_TICKS_H
#define NC_SINKS_TICKS_H

#include <linux/jiffies.h>

#include "core/base.h"

static inline u32 nc_ticks(void)
{
	return jiffies / (HZ * NC_TICK_MS / MSEC_PER_SEC);
}

#endif
