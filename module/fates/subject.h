/* SPDX-License-Identifier: GPL-2.0 */
/* Fates: whether the pages that the balancer has moved stay, move again, or are freed. */
#ifndef NC_FATES_SUBJECT_H
#define NC_FATES_SUBJECT_H

#include <linux/jump_label.h>

#include "core/subject.h"

/* A process's row has the first four. */
#define NC_FATE_LIST(X)									\
	X(FOLLOWED, moved)			/* all of them, as they move */		\
	X(MOVED_AGAIN, moved_again)		/* left the node within the horizon */	\
	X(FREED, freed)				/* were freed within it */		\
	X(KEPT, kept)				/* outlasted it */			\
	X(FREED_AT_EXIT, freed_at_exit)		/* freed as their process ended */	\
	X(KEPT_LOCAL, kept_local)		/* kept, with a local hint next */	\
	X(KEPT_REMOTE, kept_remote)		/* kept, with a remote one */

enum nc_fate { NC_FATE_LIST(NC_ENUM) NC_FATES };

#define NC_MAIN_FATES (NC_KEPT + 1)

/* The variance is what sampling has added to the counts, in pages squared. */
struct nc_fates_process {
	u64 pages[NC_MAIN_FATES];
	u64 variance;
};

struct nc_fates_pair {
	struct nc_fate_row {
		u64 pages[NC_FATES];
		u64 variance;
	} sizes[2];		/* of base and of large folios */
};

struct nc_fates_thread {};
struct nc_fates_totals {};

DECLARE_STATIC_KEY_FALSE(nc_fates_key);

int nc_fates_init(void);
void nc_fates_after_switch(void);
void nc_fates_hint(nc_folio_t *folio, bool local);
void nc_fates_folio_copied(struct nc_thread *thread, nc_folio_t *new, nc_folio_t *old);
void nc_fates_show_migrations(struct seq_file *file, struct nc_scratch *scratch);
void nc_fates_show_pair(struct seq_file *file, int src, int dst,
			const struct nc_pair_counts *counts);
void nc_fates_put_info(struct seq_file *file);
void nc_fates_put_process(struct seq_file *file, const struct nc_process *row);

/* Without its probe, a freed page would pass for kept. */
static __always_inline bool nc_fates_are_hooked(void)
{
	return static_branch_unlikely(&nc_fates_key);
}

static const struct nc_subject nc_fates_subject __maybe_unused = {
	.init = nc_fates_init,
	.after_switch = nc_fates_after_switch,
	.wants_folios = nc_fates_are_hooked,
	.hint = nc_fates_hint,
	.folio_copied = nc_fates_folio_copied,
	.show_migrations = nc_fates_show_migrations,
	.show_pair = nc_fates_show_pair,
	.put_info = nc_fates_put_info,
	.put_process = nc_fates_put_process,
};

#endif
