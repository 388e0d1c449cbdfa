/* SPDX-License-Identifier: GPL-2.0 */
/* Phases: how a migration call's time divides into allocating, unmapping, copying and so on. */
#ifndef NC_PHASES_SUBJECT_H
#define NC_PHASES_SUBJECT_H

#include <linux/jump_label.h>

#include "core/subject.h"

struct nc_phases_totals {
	u64 ns[NC_REASONS][NC_PHASES];
	u64 large_ns[NC_REASONS][NC_PHASES];	/* the part for large folios, as their call goes on */
};

struct nc_phases_thread {};
struct nc_phases_process {};
struct nc_phases_pair {};

DECLARE_STATIC_KEY_FALSE(nc_phases_key);

int nc_phases_init(void);
void nc_phases_folio_copied(struct nc_thread *thread, nc_folio_t *new, nc_folio_t *old);
void nc_phases_count_large(const struct nc_call *call, u64 ns);
void nc_phases_record(const struct nc_event *event);
void nc_phases_show_migrations(struct seq_file *file, struct nc_scratch *scratch);

static __always_inline bool nc_phases_are_hooked(void)
{
	return static_branch_unlikely(&nc_phases_key);
}

static __always_inline bool nc_phases_wants(const struct nc_event *event)
{
	return nc_is_migration(event) && event->migration.phase_ns;
}

static const struct nc_subject nc_phases_subject __maybe_unused = {
	.init = nc_phases_init,
	.wants_folios = nc_phases_are_hooked,
	.wants_phases = nc_phases_are_hooked,
	.wants = nc_phases_wants,
	.folio_copied = nc_phases_folio_copied,
	.large_phase = nc_phases_count_large,
	.record = nc_phases_record,
	.show_migrations = nc_phases_show_migrations,
};

#endif
