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

/* What follows is work on the folio of @page; without one, on the last. */
static __always_inline void nc_on_phase(enum nc_phase phase, struct page *page)
{
	struct nc_thread *thread = in_task() ? nc_thread_find() : NULL;
	struct nc_call *call = nc_open_call(thread);
	bool resized = page && call && call->flags & NC_CALL_PHASED &&
		       !PageCompound(page) != !(call->flags & NC_CALL_AT_LARGE);

	if (nc_phase_is_border(thread, phase))
		nc_phase_enter(thread, phase, nc_now());
	else if (resized)
		nc_call_tick(thread, nc_now());
	if (resized)
		call->flags ^= NC_CALL_AT_LARGE;
}

/* The kernel inlines the start of the remap, so the end of the copy stands for it. */
void nc_phases_folio_copied(struct nc_thread *thread, nc_folio_t *new, nc_folio_t *old)
{
	nc_on_phase(NC_REMAP, (struct page *)new);
}

static void nc_on_allocate(const unsigned long *args)
{
	nc_on_phase(NC_ALLOCATE, (void *)args[0]);
}

static void nc_on_unmap(const unsigned long *args)
{
	nc_on_phase(NC_UNMAP, (void *)args[0]);
}

static void nc_on_flush(const unsigned long *args)
{
	nc_on_phase(NC_FLUSH, NULL);
}

static void nc_on_copy(const unsigned long *args)
{
	nc_on_phase(NC_COPY, (void *)args[0]);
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

void nc_phases_count_large(const struct nc_call *call, u64 ns)
{
	nc_count(phases.large_ns[call->reason][call->phase], ns);
}

void nc_phases_record(const struct nc_event *event)
{
	struct nc_cpu *cpu;

	nc_for_each_own_part(cpu)
		nc_sum(cpu->totals.phases.ns[event->reason], event->migration.phase_ns,
		       NC_PHASES * sizeof(u64));
}

void nc_phases_show_migrations(struct seq_file *file, struct nc_scratch *scratch)
{
	const struct nc_phases_totals *totals = &scratch->totals.phases;
	unsigned int reason, phase;

	for (reason = 0; reason < NC_REASONS; reason++) {
		for (phase = 0; nc_reason_names[reason] && phase < NC_PHASES; phase++) {
			u64 ns = totals->ns[reason][phase], large_ns = totals->large_ns[reason][phase];

			if (ns || large_ns)
				seq_printf(file, "phase reason=%s name=%s total_ns=%llu large_ns=%llu\n",
					   nc_reason_names[reason], nc_phase_names[phase], ns, large_ns);
		}
	}
}
