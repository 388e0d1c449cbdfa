/* SPDX-License-Identifier: GPL-2.0 */
/* The files under numacost/ in debugfs, and the pieces of their lines; see docs/reference.md. */
#ifndef NC_CORE_DEBUGFS_FILES_H
#define NC_CORE_DEBUGFS_FILES_H

#include <linux/seq_file.h>
#include <linux/sizes.h>

#include "core/stats/counters.h"

/* Room for one file's sums, which are too large for the stack. */
struct nc_scratch {
	const struct nc_ledger *ledger;	/* that it is about */
	struct nc_totals totals;	/* filled in before any line is printed */
	union {
		struct nc_fault_row fault;
		struct nc_hist hist;
		struct nc_pair pair;
		struct nc_process_set processes;
	};
};

/* seq_file starts a file again each time that it outgrows its buffer, so @size is generous. */
struct nc_file {
	const char *name;
	size_t size;
	void (*show)(struct seq_file *file, struct nc_scratch *scratch);
	bool scoped;		/* a scope has these lines too */
	bool for_people;	/* no program reads it, so it does not name its format */
};

/* The core's files. */
extern const struct nc_file nc_info_file, nc_faults_file, nc_hints_file, nc_migrations_file,
	nc_processes_file, nc_slow_file, nc_health_file, nc_vmstat_file, nc_summary_file;

int nc_debugfs_init(void);
void nc_debugfs_exit(void);
int nc_debugfs_add(const struct nc_file *topic);
int nc_debugfs_create(const char *name, const struct file_operations *fops, const void *data);
int nc_show_ledger(struct seq_file *file, const struct nc_ledger *ledger, const struct nc_file *only);
void nc_put_fault_rows(struct seq_file *file, struct nc_scratch *scratch, bool guests);
void nc_put_open_faults(struct seq_file *file, const struct nc_ledger *ledger);

/* Clears a structure that is about to take a sum, and gives its address. */
#define nc_cleared(member) memset(&(member), 0, sizeof(member))

/* Sums each pair of nodes in turn, into the pair of @scratch. */
#define nc_for_each_pair(scratch, src, dst)	\
	for_each_node(src)			\
		for_each_node(dst)		\
			if (nc_read_pair((scratch)->ledger, &(scratch)->pair, src, dst), cond_resched(), true)

void nc_put_hist(struct seq_file *file, const u64 *buckets, u64 total_ns);
void nc_put_causes(struct seq_file *file, const u64 *causes);
void nc_put_cause_hist(struct seq_file *file, const struct nc_cause_hist *times);
void nc_put_timed(struct seq_file *file, const char *word, u64 count, const u64 *causes);
void nc_put_amount(struct seq_file *file, const char *name, const struct nc_amount *amount);
void nc_put_pages(struct seq_file *file, const char *name, const struct nc_amount *amount);
void nc_put_number(struct seq_file *file, const char *prefix, u64 number);
void nc_put_sites(struct seq_file *file, const struct nc_code *code, const char *slept_in);
void nc_put_text(struct seq_file *file, const char *key, const char *text, size_t max_len);
void nc_put_task(struct seq_file *file, const char *pid_key, pid_t pid, const char *comm_key,
		 const char *comm);

static inline const char *nc_size_name(bool large)
{
	return large ? "large" : "base";
}

#endif
