/* SPDX-License-Identifier: GPL-2.0 */
/* The files under numacost/ in debugfs. docs/reference.md gives their lines. */
#ifndef NC_DEBUGFS_FILES_H
#define NC_DEBUGFS_FILES_H

#include <linux/seq_file.h>

#include "names.h"
#include "probes/open_faults.h"
#include "sinks/counters.h"
#include "sinks/processes.h"

/* Room for one file's sums, which are too large for the stack. */
struct nc_scratch {
	struct nc_totals totals;
	union {
		struct nc_fault_row fault;
		struct nc_hist hist;
		struct nc_explained scans;
		struct nc_pair pair;
		struct nc_process_set processes;
		struct nc_open_faults open;
	};
};

int nc_debugfs_init(void);
void nc_debugfs_exit(void);

void nc_show_faults(struct seq_file *file, struct nc_scratch *scratch);
void nc_show_hints(struct seq_file *file, struct nc_scratch *scratch);
void nc_show_scanner(struct seq_file *file, struct nc_scratch *scratch);
void nc_show_migrations(struct seq_file *file, struct nc_scratch *scratch);
void nc_show_task_moves(struct seq_file *file, struct nc_scratch *scratch);
void nc_show_processes(struct seq_file *file, struct nc_scratch *scratch);
void nc_show_slow(struct seq_file *file, struct nc_scratch *scratch);
void nc_show_info(struct seq_file *file, struct nc_scratch *scratch);
void nc_show_health(struct seq_file *file, struct nc_scratch *scratch);
void nc_show_vmstat(struct seq_file *file, struct nc_scratch *scratch);

u64 nc_hist_count(const u64 *buckets);
void nc_put_hist(struct seq_file *file, const u64 *buckets, u64 total_ns);
void nc_put_causes(struct seq_file *file, const u64 *causes);
void nc_put_explained(struct seq_file *file, const struct nc_explained *times);
void nc_put_fates(struct seq_file *file, const u64 *pages, unsigned int count, u64 variance);
void nc_put_holder(struct seq_file *file, const struct nc_holder *holder);
void nc_put_text(struct seq_file *file, const char *field, const char *text, size_t max_len);

static inline const char *nc_size_name(bool large)
{
	return large ? "large" : "base";
}

#endif
