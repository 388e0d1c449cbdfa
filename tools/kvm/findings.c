// SPDX-License-Identifier: GPL-2.0
/* The rule on what NUMA balancing costs a virtual machine. */
#include "findings/findings.h"

/* A guest cannot see why it stalls, so the threshold is lower than for other processes. */
static bool guest_stalls(const struct facts *facts, const struct process_row *row, u64 ns)
{
	return row->guest_cost_count && ns >= MAX(MIN_NS, facts->sum->window_ns / 100);
}

static char *vm_balancing(const struct facts *facts, const struct victim *victim)
{
	const struct process_row *vm = &victim->row;
	struct phrase node = phrase("NODE");

	/* Suggest the node that the balancer has been moving its pages to, if that is known. */
	if (vm->pages_migrated >= MIN_PAGES && vm->flow_src != vm->flow_dst && !vm->flow_unsure)
		node = phrase("%lld", vm->flow_dst);
	return aprintf("The VM of %s lost %s to balancing in %s, %s of it in %llu faults of its guest, on vCPU threads such as %s (tid %lld). Each scan unmaps the guest's memory, even the pages that do not move.%s"
		       REMEDY(a_memory_policy_spares_a_vm, "if the VM fits in one node, start it under numactl --cpunodebind %s --membind %s. That memory policy stops the scans; a cpuset is no substitute."),
		       victim->name.s, text_ns(victim->amount).s, text_ns(facts->sum->window_ns).s,
		       text_ns(MIN(vm->guest_cost_ns, victim->amount)).s, vm->guest_cost_count,
		       vm->vcpu_comm, vm->vcpu_tid, !victim->others ? "" :
		       phrase(" Other VMs that lost at least 1%% of a thread's time: %zu.",
			      victim->others).s, node.s, node.s);
}

const struct rule kvm_rules[] = {
	{ 10, "vm_balancing", vm_balancing, guest_stalls, balancing_cost_ns, .explains = balancing_cost_ns },
	{}
};
