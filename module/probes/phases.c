// SPDX-License-Identifier: GPL-2.0
/*
 * The borders between a migration's phases; the remap begins at the probe "routes".
 * These run with preemption off, also in threads that are not migrating.
 */
#include "compat/migrate.h"
#include "core/migration.h"
#include "hooks/clock.h"
#include "probes/probe.h"
#include "probes/threads.h"

static __always_inline void nc_on_phase(enum nc_phase phase)
{
	struct nc_thread *thread = in_task() ? nc_thread_find() : NULL;
	struct nc_call *call = nc_open_call(thread);

	if (call && nc_call_is_border(call, phase))
		nc_call_enter(thread, call, phase, nc_now());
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

struct nc_probe nc_phase_probes[] = {
	{
		.name = "phases",
		.groups = NC_GROUP_PHASES,
		.needs = "routes",
		.witness = NC_MOVE_WITNESS,
		.hook = { NC_ENTRY, NC_SYM_ALLOCATE, nc_on_allocate },
	}, {
		.name = "unmap",
		.groups = NC_GROUP_PHASES,
		.needs = "phases",
		.witness = NC_MOVE_WITNESS,
		.hook = { NC_ENTRY, NC_SYM_UNMAP, nc_on_unmap },
	}, {
		.name = "flush",
		.groups = NC_GROUP_PHASES,
		.lacks = NC_BATCHED_FLUSH ? NULL : "a flush apart from the unmap",
		.needs = "unmap",
		.hook = { NC_ENTRY, "try_to_unmap_flush", nc_on_flush },
	}, {
		.name = "copy",
		.groups = NC_GROUP_PHASES,
		.lacks = NC_COPY_IS_APART ? NULL : "a copy apart from the remap",
		.needs = "phases",
		.witness = "numa_pages_migrated",
		.hook = { NC_ENTRY, NC_SYM_COPY, nc_on_copy },
	},
	{}
};
