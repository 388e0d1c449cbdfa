// SPDX-License-Identifier: GPL-2.0
/* The phases of a migration call, from finding the new folio to mapping it. */
#include "core/render/sections.h"
#include "phases/phases.h"

DEFINE_TABLES(PHASES_TABLES)

static void reconcile(struct snapshot *window)
{
	for_each_row(calls, window, calls) {
		u64 **phases __free = NULL;
		size_t count = 0;

		for_each_row(row, window, phase)
			if (same(row->reason, calls->reason))
				*push(phases, count) = &row->total_ns;
		fit(phases, count, time_of_moves(window, calls->reason));
	}
}

static void put_phases(struct grid *grid, const struct snapshot *window, const char *reason)
{
	static const struct {
		const char *name, *heading;
		struct probe_row probe;
	} phases[] = {
		{ "allocate", ">ALLOCATE", { "phases" } },
		{ "unmap", ">UNMAP", { "unmap" } },
		{ "flush", ">TLB FLUSH", { "flush" } },
		{ "copy", ">COPY", { "copy" } },
		{ "remap", ">REMAP", { "routes" } },
	};
	u64 ns[ARRAY_SIZE(phases)];

	for_each_in(phase, phases)
		ns[phase - phases] = sum_rows(row, window, phase, total_ns,
					      same(row->reason, reason) &&
					      same(row->name, phase->name));
	if (!extent_of(ns, ARRAY_SIZE(ns)).peak)
		return;
	grid_cell(grid, "PHASES", "%s", reason);
	for_each_in(phase, phases) {
		const struct probe_row *probe = snapshot_get(window, TABLE_probe, &phase->probe);

		grid_cell(grid, phase->heading, "%s", same(probe->state, "unavailable") ?
			  probe->state : text_ns(ns[phase - phases]).s);
	}
}

static void render_phases(const struct view *view)
{
	for_each_row(calls, view->window, calls)
		put_phases(view->grid, view->window, calls->reason);
}

const struct subject phases_subject = {
	.sections = {
		{ CHAPTER_REASONS, render_phases },
	},
	.reconcile = reconcile,
};
