/* SPDX-License-Identifier: GPL-2.0 */
/* The row of a finding. */
#ifndef NC_FINDINGS_TABLES_H
#define NC_FINDINGS_TABLES_H

#include "core/model/snapshot.h"

/* The text may hold users' text, unescaped. */
#define FIELDS_finding(F) F(KEY, WORD, id) F(VALUE, PROSE, text)

#define FINDINGS_TABLES(T) T(finding, DERIVED)

FINDINGS_TABLES(DECLARE_TABLE)

#endif
