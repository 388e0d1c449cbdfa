/* SPDX-License-Identifier: GPL-2.0 */
/* Rows out of a small recording. */
#ifndef NC_COLLECT_UNPACK_H
#define NC_COLLECT_UNPACK_H

#include "record/sheet.h"

bool unpack_sample(struct sheets *sheets, struct row_parser *parser);

#endif
