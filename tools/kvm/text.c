// SPDX-License-Identifier: GPL-2.0
/* The text report's virtual machines. */
#include <stdint.h>

#include "core/render/grid.h"
#include "core/render/render.h"

#define NAME_COLUMNS 15

void render_vms(const struct output *out, const struct report *report)
{
	struct grid grid = { out, &report->summary };
	struct payer *payers __free = NULL;
	size_t listed = 0;

	if (!ROWS(&report->window, guest_fault))
		return;
	payers = report_processes(report, NULL, 0);
	for (struct payer *payer = payers; !payer->other; payer++) {
		const struct process_row *row = &payer->row;

		if (!row->guest_count || listed++ >= (out->max_payers ?: SIZE_MAX))
			continue;
		grid_name(&grid, "VM", row->comm, NAME_COLUMNS);
		grid_cell(&grid, ">PID", "%lld", row->pid);
		grid_figure(&grid, ">FAULTS", UNIT_COUNT, row->guest_count);
		grid_figure(&grid, ">TOOK", UNIT_NS, row->guest_ns);
		grid_figure(&grid, ">BALANCING", UNIT_NS, row->guest_cost_ns);
		grid_name(&grid, "A BUSY vCPU", row->vcpu_comm, NAME_COLUMNS);
		grid_cell(&grid, ">TID", "%lld", row->vcpu_tid);
	}
	grid_print(&grid);
	if (out->max_payers && listed > out->max_payers)
		output_wrap(out, "More VMs, in JSON: %zu.", listed - out->max_payers);
}
