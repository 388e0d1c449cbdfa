// SPDX-License-Identifier: GPL-2.0
/* KVM's guests: their faults, and the virtual machines that took them. */
#include <stdint.h>

#include "findings/findings.h"

static void render_vms(const struct output *out, const struct report *report)
{
	struct grid grid = { out, &report->summary };
	struct payer *payers __free = NULL;
	size_t listed = 0;

	if (!ROWS(&report->window, guest_fault))
		return;
	payers = payers_list(report, false, NULL, 0);
	for (struct payer *payer = payers; !payer->other; payer++) {
		const struct process_row *row = &payer->row;

		if (!row->guest_count || listed++ >= (out->max_payers ?: SIZE_MAX))
			continue;
		grid_name(&grid, "VM", row->comm, COMMAND_COLUMNS);
		grid_cell(&grid, ">PID", "%lld", row->pid);
		grid_figure(&grid, ">FAULTS", UNIT_COUNT, row->guest_count);
		grid_figure(&grid, ">TOOK", UNIT_NS, row->guest_ns);
		grid_figure(&grid, ">BALANCING", UNIT_NS, row->guest_cost_ns);
		grid_name(&grid, "A BUSY vCPU", row->vcpu_comm, COMMAND_COLUMNS);
		grid_cell(&grid, ">TID", "%lld", row->vcpu_tid);
	}
	grid_print(&grid);
	if (out->max_payers && listed > out->max_payers)
		output_wrap(out, "More VMs, in JSON: %zu.", listed - out->max_payers);
}

static void render_stall(const struct output *out, const struct report *report)
{
	if (report->summary.stall.guest_ns)
		output_wrap(out, "Of the stall, %s was in the faults of KVM guests",
			    text_ns(report->summary.stall.guest_ns).s);
}

static void render_guests(const struct output *out, const struct report *report)
{
	if (ROWS(&report->window, guest_fault))
		render_classes(out, report, GUESTS);
}

DECLARE_RULES(kvm);

const struct subject kvm_subject = {
	.rules = kvm_rules,
	.sections = {
		{ UNDER_BALANCING, render_stall },
		{ CHAPTER_FAULTS, render_guests, render_guests, RANK_FIRST_TABLE },
		{ CHAPTER_PAYERS, render_vms },
	},
};
