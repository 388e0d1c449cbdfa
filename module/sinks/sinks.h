/* SPDX-License-Identifier: GPL-2.0 */
/* The sinks, which keep what finished records say. nc_emit() feeds them all. */
#ifndef NC_SINKS_SINKS_H
#define NC_SINKS_SINKS_H

#include "sinks/counters.h"
#include "sinks/slow.h"
#include "sinks/trace.h"

int nc_sinks_init(void);
void nc_sinks_exit(void);

/*
 * The short cut for an ordinary minor fault, which only the counters want. False if
 * another sink wants this one too, and so needs its record.
 */
static __always_inline bool nc_emit_ordinary(u64 ns)
{
	struct nc_cpu *cpu = nc_this_cpu();

	if (nc_is_slow(ns) || trace_fault_enabled())
		return false;
	nc_explained_add(&cpu->faults[NC_MINOR].times, NULL, ns);
	nc_amount_add(&cpu->totals.kinds[nc_telling.plain_kind], ns);
	return true;
}

#endif
