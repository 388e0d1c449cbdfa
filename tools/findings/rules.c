// SPDX-License-Identifier: GPL-2.0
/* What the rules share: when a time counts, and how to name who pays. */
#include "core/base/text.h"
#include "findings/rules.h"

#define PATH_COLUMNS 200

bool matters(u64 ns, const struct summary *sum)
{
	return ns >= MIN_NS && ns >= sum->window_ns / 1000;
}

struct phrase name_process(const struct process_row *row)
{
	return phrase("%s (pid %lld)", row->comm, row->pid);
}

struct phrase clipped_path(const char *path)
{
	char *safe __free = text_escape(path, TEXT_UNICODE);

	return phrase("%s", text_clip(safe, PATH_COLUMNS));
}

struct phrase name_cgroup(const struct facts *facts, u64 id)
{
	return clipped_path(ledger_path(facts->ledger, id));
}

/* Those with both CPUs and memory, as in "0,1". */
struct phrase home_nodes(const struct snapshot *window)
{
	char *list __free = NULL;

	for_each_row(node, window, node)
		if (*node->cpus && node->memory_bytes)
			append(&list, ",", "%lld", node->id);
	return phrase("%s", list ?: "");
}
