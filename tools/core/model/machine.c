// SPDX-License-Identifier: GPL-2.0
/* What follows from the machine's description. Only the subject "tiers" finds tiers. */
#include "core/base/text.h"
#include "core/model/machine.h"

bool node_has_memory(const struct snapshot *window, s64 node)
{
	return GET(window, node, .id = node)->memory_bytes;
}

/* A greater id is slower. -1 if the node is in none. */
s64 tier_of(const struct snapshot *window, s64 node)
{
	for_each_row(tier, window, tier)
		if (ids_have(tier->nodes, node))
			return tier->id;
	return -1;
}

/* The kernel counts every tier as the top, down to the slowest one that has CPUs. */
bool node_is_slow(const struct snapshot *window, s64 node)
{
	s64 tier = tier_of(window, node);

	if (ROWS(window, tier) < 2)
		return false;
	for_each_row(other, window, node)
		if (*other->cpus && tier_of(window, other->id) >= tier)
			return false;
	return true;
}

/* A full top tier is normal, so these count under tiers and not as a full node. */
bool is_refused_promotion(const struct snapshot *window, const struct stayed_row *row)
{
	return same(row->cause, "node_full") && node_is_slow(window, row->src);
}

/* As in "nodes 2-3". It is empty on a machine without a slow tier. */
struct phrase slow_nodes(const struct snapshot *window)
{
	char *list __free = NULL;

	for_each_row(tier, window, tier)
		if (node_is_slow(window, strtoll(tier->nodes, NULL, 10)))
			append(&list, ",", "%s", tier->nodes);
	return list ? phrase("node%s %.200s", strpbrk(list, ",-") ? "s" : "", list) :
		      (struct phrase) {};
}

/* The THP sizes that are not as the top-level setting would suggest; empty if there are none. */
struct phrase thp_exceptions(const struct machine_row *machine)
{
	char *sizes __free = aprintf("%s", machine->thp_sizes), *found __free = NULL, *size;
	struct phrase huge = phrase("%s=", text_bytes(machine->thp_size).s);

	for (char *rest = sizes; (size = strsep(&rest, ","));)
		if (*size && !strstr(size, "=inherit") && (starts(size, huge.s) || !strstr(size, "=never")))
			append(&found, ", ", "%s", size);
	return phrase("%s", found ?: "");
}

struct phrase describe_balancing(s64 mode)
{
	static const char *const modes[] = { "not built", "off", "on", "tiering", "on+tiering" };

	return mode >= -1 && mode <= 3 ? phrase("%s", modes[mode + 1]) : phrase("mode %lld", mode);
}

struct phrase describe_machine(const struct snapshot *window)
{
	const struct machine_row *machine = GET(window, machine);
	struct phrase fixed = thp_exceptions(machine);

	return phrase("%s%s, %zu node%s, %s pages, balancing %s, THP %s%s", machine->kernel,
		      strstr(machine->kernel, machine->arch) ? "" : phrase(" %s", machine->arch).s,
		      ROWS(window, node), ROWS(window, node) == 1 ? "" : "s",
		      text_bytes(machine->page_size).s, describe_balancing(machine->balancing).s,
		      machine->thp, *fixed.s ? phrase(" (but %s)", fixed.s).s : "");
}
