/* SPDX-License-Identifier: GPL-2.0 */
/* Transparent huge pages that are collapsed from base pages, and that are split. */
#ifndef NC_THP_SUBJECT_H
#define NC_THP_SUBJECT_H

#include "core/subject.h"

/* What the thread was doing when it split a THP. */
#define NC_TRIGGER_LIST(X)								\
	X(IN_RECLAIM, reclaim) X(IN_MBIND, mbind) X(IN_MPROTECT, mprotect)		\
	X(IN_MUNMAP, munmap) X(IN_MADVISE, madvise) X(IN_MREMAP, mremap)		\
	X(IN_MIGRATION, migration) X(IN_FAULT, fault) X(IN_OTHER, other)

enum nc_trigger { NC_TRIGGER_LIST(NC_ENUM) NC_TRIGGERS };

struct nc_thp_process {
	struct nc_amount cow;		/* faults that split a shared THP, to write */
	struct nc_amount splits;	/* outside its faults; they have no time */
};

struct nc_thp_totals {
	u64 collapses, collapsed_pages;
	u64 collapse_ns[NC_CAUSES];
	u64 splits[NC_TRIGGERS][2];	/* of a THP's mapping, and of the page itself */
};

struct nc_thp_thread {};
struct nc_thp_pair {};

int nc_thp_init(void);
void nc_thp_record(const struct nc_event *event);
void nc_thp_show_faults(struct seq_file *file, struct nc_scratch *scratch);
void nc_thp_put_process(struct seq_file *file, const struct nc_process *row);

static __always_inline bool nc_thp_wants(const struct nc_event *event)
{
	return nc_is_fault(event) && event->fault.kind == NC_COW_THP;
}

static const struct nc_subject nc_thp_subject __maybe_unused = {
	.init = nc_thp_init,
	.wants = nc_thp_wants,
	.record = nc_thp_record,
	.show_faults = nc_thp_show_faults,
	.put_process = nc_thp_put_process,
};

#endif
