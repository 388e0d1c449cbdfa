// SPDX-License-Identifier: GPL-2.0
/* Reads a machine's list of SIZE=SETTING. A kernel without one has only the PMD size. */
#include "core/base/text.h"
#include "thp/thp.h"

/* Of the PMD size, which is the one that numacost and vmstat count. */
bool thp_huge_is(const struct machine_row *machine, const char *setting)
{
	return list_has(machine->thp_sizes,
			phrase("%s=%s", text_bytes(machine->thp_size).s, setting).s);
}

bool thp_rules_any(const struct machine_row *machine)
{
	return !*machine->thp_sizes || strstr(machine->thp_sizes, "=inherit");
}

bool thp_rules_huge(const struct machine_row *machine)
{
	return !*machine->thp_sizes || thp_huge_is(machine, "inherit");
}

bool thp_rules_only_huge(const struct machine_row *machine)
{
	const char *first = strstr(machine->thp_sizes, "=inherit");

	return thp_rules_huge(machine) && !(first && strstr(first + 1, "=inherit"));
}

/* Huge first touches took most of the fault time, and nearly all did get a huge page. */
bool huge_pages_dominate(const struct snapshot *window, const struct summary *summary)
{
	return summary->thp_ns > summary->fault_ns / 2 &&
	       summary->thp_fallbacks <= sum_faults(window, EVERYONE, "thp_alloc", NULL).count / 10;
}
