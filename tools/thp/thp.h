/* SPDX-License-Identifier: GPL-2.0 */
/* What THP's settings come to. The top-level one rules only the sizes that inherit it. */
#ifndef NC_MODEL_THP_H
#define NC_MODEL_THP_H

#include "core/model/summary.h"
#include "thp/tables.h"

bool thp_huge_is(const struct machine_row *machine, const char *setting);
bool huge_pages_dominate(const struct snapshot *window, const struct summary *summary);
bool thp_rules_any(const struct machine_row *machine);
bool thp_rules_huge(const struct machine_row *machine);
bool thp_rules_only_huge(const struct machine_row *machine);

#endif
