/* SPDX-License-Identifier: GPL-2.0 */
/* Sites: the memory, the code and the kernel function behind the time, from the module's sample. */
#ifndef NC_SITES_SITES_H
#define NC_SITES_SITES_H

#include "findings/findings.h"

/* All but the first are estimates. The variance is that of total_ns, in square microseconds. */
#define FIELDS_site_cost(F)									\
	F(COUNTER, U64, samples) F(COUNTER, U64, count) F(COUNTER, U64, total_ns)		\
	F(COUNTER, U64, runqueue_ns, .needs = FIGURE_COST, .sparse = true)			\
	F(COUNTER, U64, asleep_ns, .needs = FIGURE_COST, .sparse = true)			\
	F(COUNTER, U64, read_bytes, .needs = FIGURE_READS, .sparse = true)			\
	F(COUNTER, U64, scattered_bytes, .needs = FIGURE_READS, .sparse = true) INTERNAL(F, variance)
#define FIELDS_site(F)										\
	F(KEY, U64, id) F(VALUE, S64, pid) F(VALUE, WORD, comm) CGROUP_ID(F) F(VALUE, U64, node)	\
	F(VALUE, WORD, class) F(VALUE, WORD, kind, .sparse = true) F(VALUE, U64, huge, .sparse = true)	\
	F(VALUE, WORD, mapping, .sparse = true) F(VALUE, U64, start, .sparse = true)		\
	F(VALUE, U64, end, .sparse = true) F(VALUE, U64, file_id, .sparse = true)		\
	F(VALUE, U64, file_offset, .sparse = true) F(VALUE, NAME, path, .sparse = true)		\
	F(VALUE, U64, executable, .sparse = true) F(VALUE, WORD, policy, .sparse = true)	\
	CODE(F) FIELDS_site_cost(F)
/* A window has what these say in its own rows, so that it reads the same anywhere. */
#define FIELDS_file(F)										\
	F(KEY, U64, id) F(VALUE, U64, major) F(VALUE, U64, minor) F(VALUE, U64, inode)		\
	F(VALUE, U64, mtime_ns) F(VALUE, NAME, path)

#define SITES_TABLES(T) T(site, COUNTS) T(file, NEVER) T(site_cost, DERIVED)

SITES_TABLES(DECLARE_TABLE)

/* The rows of some other tables begin as a site's do, and so can be grouped as sites. */
static inline bool has_sites(enum table_id table)
{
	return schema_of(table)->presence == COUNTS && field_named(table, "file_offset");
}

/* Where the row's own mapping begins, among the addresses of its process or the offsets of its file. */
static inline u64 start_of(const struct site_row *row)
{
	return row->file_id ? row->file_offset : row->start;
}

/* A row's counters, which are laid out as a struct site_cost_row. */
static inline const u64 *costs_of(const struct site_row *row)
{
	return (const u64 *)((const char *)row + offsetof(struct site_row, samples));
}

/* With fewer samples than this, a site carries no conclusion. */
#define ENOUGH_SAMPLES 30

/* A row, and the area that it is in: the union of the mappings that overlapped its own. */
struct site {
	const struct site_row *row;
	size_t area;
	u64 start, size;
};

/* Whether a @row, of any table, is of the process and in the area that @site has. */
static inline bool is_in_area(const struct site_row *row, const struct site *site)
{
	return row->pid == site->row->pid && row->file_id == site->row->file_id &&
	       start_of(row) < site->start + site->size && start_of(row) + minus(row->end, row->start) > site->start;
}

/* What the sites of a group have in common. They combine as bits. */
enum site_key {
	BY_PID = 1 << 0,
	BY_COMM = 1 << 1,
	BY_AREA = 1 << 2,
	BY_MEMORY = 1 << 3,	/* looser: one file, or areas of one sort and size */
	BY_OFFSET = 1 << 4,
	BY_FUNCTION = 1 << 5,	/* or the offset, where there is no symbol */
	BY_SLEEP = 1 << 6,
	BY_CLASS = 1 << 7,	/* and kind */
	BY_NODE = 1 << 8,
	/* These leave out the sites that lack one. */
	WITH_MAPPING = 1 << 9,
	WITH_CODE = 1 << 10,
	WITH_DATA = 1 << 11,	/* a mapped file that is not a program's text */
	WITH_SLEEP = 1 << 12,	/* and order the groups by their time asleep */
};

/* The three tables, in a form that adds up short-lived processes, and holds from run to run. */
#define MEMORY_TABLE (BY_COMM | BY_MEMORY | WITH_MAPPING)
#define CODE_TABLE (BY_COMM | BY_FUNCTION | WITH_CODE)
#define KERNEL_TABLE (BY_COMM | BY_SLEEP | WITH_SLEEP)

struct site_group {
	const struct site *sites;	/* the dearest first */
	size_t count;
	const struct site_row *row;	/* of that one */
	struct site_cost_row cost;
	u64 ns;				/* by which groups are ordered */
};

/* All zeroes is an empty one. */
struct site_list {
	struct site_group *groups;	/* the dearest first */
	size_t count;
	struct site *sites;
};

#define __sites __cleanup(site_list_free)
#define for_each_group(group, list) for_each(group, (list).groups, (list).count)

/* groups.c */
#define sites_by(window, keys) sites_in(window, TABLE_site, keys)
/* Likewise, of the sites for which @condition holds. */
#define sites_where(site, window, keys, condition) ({					\
	struct site_list all_ __sites = sites_by(window, 0);				\
	size_t count_ = 0;								\
											\
	for_each(site, all_.sites, all_.count ? all_.groups->count : 0)			\
		if (condition)								\
			all_.sites[count_++] = *(site);					\
	sites_within(&(struct site_group) { all_.sites, count_ }, keys);		\
})

struct site_list sites_in(const struct snapshot *window, enum table_id table, unsigned int keys);
struct site_list sites_within(const struct site_group *group, unsigned int keys);
void site_list_free(struct site_list *list);
size_t count_processes(const struct site_group *group);
u64 site_error_ns(const struct site_group *group);
u64 sampled_ns(const struct report *report);

/* names.c */
const char *file_name(const char *path);
struct phrase name_memory(const struct site *site, bool with_size);
struct phrase name_code(const char *file, u64 offset, const char *symbol);
struct phrase name_site(const struct site_group *group, unsigned int keys, bool with_size);
struct phrase name_nodes(const struct site_group *group);
struct phrase name_users(const struct facts *facts, const struct site_group *group);
struct phrase describe_memory(const struct site *site);
struct phrase describe_code_of(const struct site_group *group);

#define CODE_OF(row) (row)->code_file, (row)->code_offset, (row)->symbol

/* text.c */
section_fn render_where, render_sites;
void put_memory(struct grid *grid, const char *heading, const struct site *site, size_t columns);
render_fn render_folded;
char *name_dearest_memory(const struct report *report);
struct phrase describe_coverage(const struct report *report, const struct site_list *list, size_t shown);

/* json.c */
void json_add_area(struct json_object *object, const struct site_group *area);
void json_add_sites(struct json_object *document, const struct report *report);

/* files.c */
void sites_resolve(struct snapshot *window, const struct snapshot *now, bool with_symbols);

/* findings.c, for other rules */
struct phrase describe_sleep_of(const struct facts *facts, s64 pid);
u64 explained_io_ns(const struct facts *facts, s64 pid);

#endif
