/* SPDX-License-Identifier: GPL-2.0 */
/* Remembers where folios came from, to find those that go straight back. */
#ifndef NC_STATS_PINGPONG_H
#define NC_STATS_PINGPONG_H

#include <linux/types.h>

extern unsigned int nc_pingpong_ms;

int nc_pingpong_init(void);
void nc_pingpong_exit(void);
void nc_pingpong_clear(void);
void nc_pingpong_note(u64 identity, unsigned long old_pfn, unsigned long new_pfn, u8 src, u8 dst,
		      unsigned int order);

#endif
