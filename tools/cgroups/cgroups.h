/* SPDX-License-Identifier: GPL-2.0 */
/* Cgroups: their rows, their paths, and their costs, which outlast those of their processes. */
#ifndef NC_CGROUPS_CGROUPS_H
#define NC_CGROUPS_CGROUPS_H

#include "core/model/report.h"

#define FIELDS_cgroup(F)							\
	F(KEY, U64, id) F(VALUE, PATH, path) F(VALUE, LINE, ancestors, .sparse = true)
/* In a window, all of a cgroup's is in set 0, and is only what no process row has. */
#define FIELDS_evicted(F) F(KEY, U64, set) F(KEY, U64, cgroup_id) COST(F)
#define FIELDS_ancestry(F) F(KEY, U64, cgroup_id) F(KEY, U64, set) F(VALUE, LINE, ids)

#define CGROUPS_TABLES(T) \
	T(cgroup, STATE, .unsummed = true) T(evicted, NEVER, .unsummed = true) T(ancestry, NEVER)

CGROUPS_TABLES(DECLARE_TABLE)

/* With its id and a bracket, the last part of the path of a cgroup that no reader saw in time. */
#define REMOVED "(removed "

/* Over the field cgroup_id of each row that has one, as @id. */
#define for_each_cgroup_id(id, snapshot, table)							\
	for (const struct field *field_ = field_named(table, "cgroup_id"); field_; field_ = NULL)	\
		for_each_row_as(char, row_, snapshot, table)					\
			for (u64 *id = field_in(field_, row_); id; id = NULL)

/* The bits above an id's hierarchy tell the boots of a recording apart. */
#define MAX_HIERARCHIES 256ULL

bool take_ancestor(const char *list, size_t *len, u64 *id);
bool path_is_below(const char *path, const char *root, bool *is_root);
size_t path_depth(const char *path);
void cgroups_name(struct snapshot *snapshot, const struct snapshot *previous);
char *cgroups_path_of(s64 pid);
void cgroups_parse(char *path, const char *text);
struct phrase cgroups_ids_of(const char *path);
u64 cgroups_room(void);

static inline bool path_is_removed(const char *path)
{
	return *path == '/' && starts(strrchr(path, '/') + 1, REMOVED);
}

void snapshot_add_cgroup_cost(struct snapshot *sums, const struct process_row *row);
void evicted_subtract(struct snapshot *window, const struct snapshot *before,
		      const struct snapshot *after);

/* All cgroups of one path: a service gets a new one each time that it starts. */
struct cgroup {
	const char *path;
	struct cgroup *into;	/* where it has been folded to, if it has */
	u64 id;			/* of the latest cgroup */
	struct process_total_row cost;
	unsigned int processes;
	unsigned int folded;	/* the cgroups below it whose costs it holds */
	bool charged;		/* itself, and not only by folding */
	bool marked;
};

/* All zeroes is an empty one. */
struct cgroup_costs {
	struct cgroup **items;
	size_t count;
	void *by_path;		/* a tsearch() tree */
	struct cgroup_id {
		u64 id;
		struct cgroup *cgroup;
	} *names;		/* sorted */
	size_t nr_names;
	u64 folded;		/* how many cgroups have been, in all */
};

const char *cgroup_path(const struct cgroup_costs *cgroups, u64 id);

DECLARE_STATE(cgroups, struct cgroup_costs, report_cgroups)

#endif
