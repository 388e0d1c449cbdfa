/* SPDX-License-Identifier: GPL-2.0 */
/* Counts the pages that go straight back to the node they came from. */
#ifndef NC_SINKS_PINGPONG_H
#define NC_SINKS_PINGPONG_H

#include "compat/folios.h"

extern unsigned int nc_pingpong_ms;

int nc_pingpong_init(void);
void nc_pingpong_exit(void);
void nc_pingpong_clear(void);
void nc_count_move(nc_folio_t *new, nc_folio_t *old);

#endif
