// SPDX-License-Identifier: GPL-2.0
/* KVM's guests: their faults, and the virtual machines that took them. */
#include "core/render/sections.h"

static void render_vms(const struct view *view)
{
	struct payer *payers __free = NULL;
	size_t listed = 0;

	if (!ROWS(view->window, guest_fault))
		return;
	payers = payers_list(view->report, false, NULL, 0);
	for (struct payer *payer = payers; !payer->other; payer++) {
		const struct process_row *row = &payer->row;

		if (!row->guest_count || listed++ >= (view->out->max_payers ?: SIZE_MAX))
			continue;
		grid_name(view->grid, "VM", row->comm, COMMAND_COLUMNS);
		grid_cell(view->grid, ">PID", "%lld", row->pid);
		grid_figure(view->grid, ">FAULTS", UNIT_COUNT, row->guest_count);
		grid_figure(view->grid, ">TOOK", UNIT_NS, row->guest_ns);
		grid_figure(view->grid, ">BALANCING", UNIT_NS, row->guest_cost_ns);
		grid_name(view->grid, "A BUSY vCPU", row->vcpu_comm, COMMAND_COLUMNS);
		grid_cell(view->grid, ">TID", "%lld", row->vcpu_tid);
	}
	if (view->out->max_payers && listed > view->out->max_payers)
		say(view, "More VMs, in JSON: %zu.", listed - view->out->max_payers);
}

static void render_stall(const struct view *view)
{
	if (view->sum->stall.guest_ns)
		say(view, "Of the stall, %s was in the faults of KVM guests",
		    text_ns(view->sum->stall.guest_ns).s);
}

static void render_guests(const struct view *view)
{
	if (ROWS(view->window, guest_fault))
		render_classes(view, GUESTS);
}

const struct subject kvm_subject = {
	.sections = {
		{ UNDER_BALANCING, render_stall },
		{ CHAPTER_FAULTS, render_guests, render_guests, RANK_FIRST_TABLE },
		{ CHAPTER_PAYERS, render_vms },
	},
};
