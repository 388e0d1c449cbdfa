// SPDX-License-Identifier: GPL-2.0
/* Words for sites. They hold users' text, unescaped. */
#include "sites/sites.h"

/* The kernel names shared anonymous memory so, and that is no path. */
const char *file_name(const char *path)
{
	return same(path, "/dev/zero") ? path : basename(path);
}

/* For a column, as in "shared /dev/zero, 279M". */
struct phrase name_memory(const struct site *site, bool with_size)
{
	const struct site_row *row = site->row;

	if (!*row->mapping)
		return phrase(same(row->class, "migration") ? "pages that it moved" : "unknown memory");
	return phrase("%s%s%.200s%s", same(row->mapping, "stack") && row->end && !row->start ?
		      "threads' stacks" : row->mapping, *row->path ? " " : "", file_name(row->path),
		      with_size && site->size ? phrase(", %s", text_bytes(site->size).s).s : "");
}

/* For a sentence. */
struct phrase describe_memory(const struct site *site)
{
	const struct site_row *row = site->row;
	struct phrase size = site->size ? phrase(" (%s)", text_bytes(site->size).s) : (struct phrase) {};

	if (list_has("anonymous,shared", row->mapping))
		return phrase("%s memory%s%.80s%s", row->mapping, *row->path ? " " : "", file_name(row->path), size.s);
	return phrase("%.100s%s", name_memory(site, false).s, size.s);
}

struct phrase name_code(const char *file, u64 offset, const char *symbol)
{
	if (*symbol)
		return phrase("%s", symbol);
	if (*file)
		return phrase("%.140s+0x%llx", file_name(file), offset);
	return phrase(offset ? "generated code" : "unknown code");
}

/* Of a group in one of the three tables. */
struct phrase name_site(const struct site_group *group, unsigned int keys, bool with_size)
{
	const struct site_row *row = group->row;

	return phrase("%s: %s", row->comm, keys & BY_MEMORY ? name_memory(group->sites, with_size).s :
		      keys & BY_SLEEP ? phrase("slept in %s", row->slept_in).s : name_code(CODE_OF(row)).s);
}

/* Those on whose CPUs its events began, as in "0-2,5". */
struct phrase name_nodes(const struct site_group *group)
{
	struct nodes nodes = {};

	for_each(site, group->sites, group->count)
		nodes.has[site->row->node % NC_MAX_NODES] = true;
	return list_nodes(nodes);
}

/* The processes of a @group. This notes the dearest of them as the finding's. */
struct phrase name_users(const struct facts *facts, const struct site_group *group)
{
	size_t count = count_processes(group);

	*facts->pid = group->row->pid;
	return count > 1 ? phrase("%zu processes, such as %s (pid %lld),", count, group->row->comm, group->row->pid) :
			   phrase("%s (pid %lld)", group->row->comm, group->row->pid);
}

/* A sentence on the code that most of a @group's time came from, if it is known. */
struct phrase describe_code_of(const struct site_group *group)
{
	struct site_list code __sites = sites_within(group, BY_FUNCTION | WITH_CODE);

	if (!code.count)
		return (struct phrase) {};
	return phrase(" The dearest code there is %.100s, with %s.", name_code(CODE_OF(code.groups->row)).s,
		      text_percent(code.groups->ns, MAX(group->cost.total_ns, 1)).s);
}
