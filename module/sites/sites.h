/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of a site: an area of the current process, its file, and the row that adds them up. */
#ifndef NC_SITES_SITES_H
#define NC_SITES_SITES_H

#include <linux/fs.h>

#include "core/debugfs/files.h"

/* A copy of what a VMA says. */
struct nc_area {
	const char *mapping;	/* as in &struct nc_detail */
	unsigned long start, end;
	u64 file;		/* as nc_file_id() gives it, or 0 */
	u64 offset;		/* of its start, in that file */
};

/* areas.c */
int nc_areas_init(void);
void nc_find_areas(struct nc_code *code, struct nc_area *area, unsigned long address);

/* paths.c */
int nc_paths_init(void);
u64 nc_file_id(const struct vm_area_struct *vma);
void nc_put_paths(struct seq_file *file);

/* Keys are compared as bytes, so this has no padding. */
struct nc_site_key {
	struct nc_area area;	/* all zeroes for a migration */
	struct nc_code code;
	u64 cgroup_id;
	const char *class, *kind, *slept_in;
	struct nc_task_name task;
	u16 node;
	u8 scopes;
	bool huge;
};

/* All but the first are estimates, for the events that the drawn ones stand for. */
#define NC_SITE_COUNTS(X)								\
	X(samples) X(count) X(total_ns) X(runqueue_ns)					\
	X(asleep_ns)		/* in the function that the key names */		\
	X(read_bytes)		/* asked of storage */					\
	X(scattered_bytes)	/* those of faults far from any page that was mapped */	\
	X(variance)		/* of total_ns, in square microseconds */
#define NC_SITE_COUNT(name) u64 name;

struct nc_site_counts {
	NC_SITE_COUNTS(NC_SITE_COUNT)
};

/* table.c */
int nc_site_table_init(void);
void nc_site_add(const struct nc_site_key *key, const struct nc_site_counts *counts);

#endif
