/* SPDX-License-Identifier: GPL-2.0 */
/* Remembers where folios came from, to find those that go straight back. */
#ifndef NC_STATS_PINGPONG_H
#define NC_STATS_PINGPONG_H

#include <linux/types.h>

/**
 * struct nc_move - one folio's move between nodes
 * @identity: the same for the folio's contents wherever they are
 * @old_pfn: where it was
 * @new_pfn: where it is now
 * @src: the node of @old_pfn
 * @dst: the node of @new_pfn
 * @order: its size
 */
struct nc_move {
	u64 identity;
	unsigned long old_pfn, new_pfn;
	u8 src, dst, order;
};

extern unsigned int nc_pingpong_ms;

int nc_pingpong_init(void);
void nc_pingpong_exit(void);
void nc_pingpong_clear(void);
void nc_pingpong_note(const struct nc_move *move);

#endif
