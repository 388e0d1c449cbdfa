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
	const char *policy;	/* the name of its own memory policy, or NULL */
};

/* areas.c */
int nc_areas_init(void);
bool nc_lock_areas(void);
void nc_unlock_areas(void);
struct nc_area nc_area_of(const struct vm_area_struct *vma, unsigned long address);
void nc_find_areas(struct nc_code *code, struct nc_area *area, unsigned long address);
void nc_find_data(struct nc_area *area, unsigned long address);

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

/* A table's counters are a structure of u64, made from a list. It begins with these. */
#define NC_SAMPLE_COUNTS(X) X(samples) X(total_ns)
#define NC_SITE_COUNT(name) u64 name;
#define NC_PUT_COUNT(name) nc_put_number(file, " " #name "=", counts->name);
#define NC_MAX_COUNTS 32

/**
 * struct nc_site_table - counters for the dearest of any number of keys
 * @line: the word that its lines begin with
 * @counts_size: of the structure of counters
 * @put: adds those to a line
 * @nr_sets: of %NC_WAYS rows each
 * @locks: one for each set
 * @rows: of all sets
 */
struct nc_site_table {
	const char *line;
	size_t counts_size;
	void (*put)(struct seq_file *file, const void *counts);
	unsigned int nr_sets;
	struct { raw_spinlock_t lock; } *locks;
	void *rows;
};

/* table.c */
int nc_site_table_alloc(struct nc_site_table *table, unsigned int rows);
bool nc_site_add(const struct nc_site_table *table, const struct nc_site_key *key, const void *counts);
void nc_put_site_table(struct seq_file *file, const struct nc_site_table *table, unsigned int scope);

/* subject.c */
extern unsigned int nc_max_sites;

struct nc_site_key nc_own_site_key(void);
u64 nc_scale(const struct nc_event *event, u64 value);

/* period.c */
extern unsigned int nc_sample_us;

void nc_adjust_period(bool crowded);

#endif
