/* SPDX-License-Identifier: GPL-2.0 */
/* The sinks, which keep what finished records say. nc_emit() feeds them all. */
#ifndef NC_SINKS_SINKS_H
#define NC_SINKS_SINKS_H

#include "sinks/counters.h"
#include "sinks/slow.h"

int nc_sinks_init(void);
void nc_sinks_exit(void);

/*
 * The short cut for an ordinary fault, which only its histogram wants. False if
 * another sink wants this one too, and so needs its record.
 */
static __always_inline bool nc_emit_ordinary(enum nc_class class, u64 ns)
{
	if (nc_is_slow(ns))
		return false;
	nc_hist_add(&nc_this_cpu()->faults[class].hist, ns);
	return true;
}

#endif
