/* SPDX-License-Identifier: GPL-2.0 */
/* The logic that is tested here only passes folios on. */
#ifndef NC_HOST_FOLIOS_H
#define NC_HOST_FOLIOS_H

typedef struct folio nc_folio_t;

#endif
