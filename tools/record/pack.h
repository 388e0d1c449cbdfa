/* SPDX-License-Identifier: GPL-2.0 */
/* Rows into a small recording. */
#ifndef NC_COLLECT_PACK_H
#define NC_COLLECT_PACK_H

#include "record/sheet.h"

void pack_table(struct sheets *sheets, enum table_id table, const struct table *rows);

#endif
