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

/* The sizes that are not as the top-level setting would suggest; empty if there are none. */
struct phrase thp_exceptions(const struct machine_row *machine)
{
	char *sizes __free = aprintf("%s", machine->thp_sizes), *found __free = NULL, *size;
	struct phrase huge = phrase("%s=", text_bytes(machine->thp_size).s);

	for (char *rest = sizes; (size = strsep(&rest, ","));)
		if (*size && !strstr(size, "=inherit") && (starts(size, huge.s) || !strstr(size, "=never")))
			append(&found, ", ", "%s", size);
	return phrase("%s", found ?: "");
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
