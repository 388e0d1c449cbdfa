/* SPDX-License-Identifier: GPL-2.0 */
/* The table of folios whose fate is awaited. What it finds goes out as records. */
#ifndef NC_SINKS_FATES_H
#define NC_SINKS_FATES_H

#include "core/fates.h"

extern unsigned int nc_fate_ms, nc_max_fates;

int nc_fates_init(void);
void nc_fates_exit(void);
void nc_fates_sweep(bool forget);
void nc_fates_follow(unsigned long pfn, unsigned int order, u8 src, u8 dst);
void nc_fates_carry(unsigned long old_pfn, unsigned long new_pfn, unsigned int order);
void nc_fates_hint(unsigned long pfn, unsigned int order, bool local);
bool nc_fates_have(unsigned long pfn, unsigned int order);
void nc_fates_end(unsigned long pfn, unsigned int order, enum nc_fate fate);

#endif
