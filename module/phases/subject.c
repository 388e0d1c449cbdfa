// SPDX-License-Identifier: GPL-2.0
/*
 * The probes on the borders between phases, and the sums by reason. The probes run with
 * preemption off, also in threads that are not migrating.
 */
#include "compat/migrate.h"
#include "core/debugfs/files.h"
#include "core/probes/threads.h"
#include "hooks/clock.h"
#include "phases/border.h"

DEFINE_STATIC_KEY_FALSE(nc_phases_key);

static __always_inline void nc_on_phase(enum nc_phase phase)
{
	struct nc_thread *thread = in_task() ? nc_thread_find() : NULL;

	if (nc_phase_is_border(thread, phase))
		nc_phase_enter(thread, phase, nc_now());
}

/* The kernel inlines the start of the remap, so the end of the copy stands for it. */
void nc_phases_folio_copied(struct nc_thread *thread, nc_folio_t *new, nc_folio_t *old)
{
	if (nc_phase_is_border(thread, NC_REMAP))
		nc_phase_enter(thread, NC_REMAP, nc_now());
}

static void nc_on_allocate(const unsigned long *args)
{
	nc_on_phase(NC_ALLOCATE);
}

static void nc_on_unmap(const unsigned long *args)
{
	nc_on_phase(NC_UNMAP);
}

static void nc_on_flush(const unsigned long *args)
{
	nc_on_phase(NC_FLUSH);
}

static void nc_on_copy(const unsigned long *args)
{
	nc_on_phase(NC_COPY);
}

static struct nc_probe nc_phase_probes[] = {
	{
		.name = "phases",
		.needs = "routes",
		.key = &nc_phases_key,
		.vmstat = NC_MOVE_VMSTAT,
		.hook = { NC_ENTRY, NC_SYM_ALLOCATE, nc_on_allocate },
	}, {
		.name = "unmap",
		.needs = "phases",
		.vmstat = NC_MOVE_VMSTAT,
		.hook = { NC_ENTRY, NC_SYM_UNMAP, nc_on_unmap },
	}, {
		.name = "flush",
		.lacks = NC_BATCHED_FLUSH ? NULL : "a flush apart from the unmap",
		.needs = "unmap",
		.hook = { NC_ENTRY, "try_to_unmap_flush", nc_on_flush },
	}, {
		.name = "copy",
		.lacks = NC_COPY_IS_APART ? NULL : "a copy apart from the remap",
		.needs = "phases",
		.vmstat = "numa_pages_migrated",
		.hook = { NC_ENTRY, NC_SYM_COPY, nc_on_copy },
	},
	{}
};

int nc_phases_init(void)
{
	nc_probes_add(nc_phase_probes, NC_GROUP_PHASES, NULL);
	return 0;
}

void nc_phases_record(const struct nc_event *event)
{
	nc_sum(nc_this_totals()->phases.ns[event->reason], event->migration.phase_ns,
	       NC_PHASES * sizeof(u64));
}

void nc_phases_show_migrations(struct seq_file *file, struct nc_scratch *scratch)
{
	static const char *const names[] = { NC_PHASE_LIST(NC_NAME) };
	unsigned int reason, phase;

	for (reason = 0; reason < NC_REASONS; reason++) {
		for (phase = 0; nc_reason_names[reason] && phase < NC_PHASES; phase++) {
			u64 ns = scratch->totals.phases.ns[reason][phase];

			if (ns)
				seq_printf(file, "phase reason=%s name=%s total_ns=%llu\n",
					   nc_reason_names[reason], names[phase], ns);
		}
	}
}
