// SPDX-License-Identifier: GPL-2.0
/* The rule on virtual machines. */
#include "core/base/text.h"
#include "findings/rules.h"

/* A guest cannot see why it stalls, so less counts than for a process. */
static bool guest_pays(const struct process_row *row, const struct summary *sum)
{
	return row->guest_cost_count && COST_OF(sum, row) >= MAX(MIN_NS, sum->window_ns / 100);
}

/* Where the balancer has been taking its pages, if that is known. */
static struct phrase likely_home(const struct process_row *row)
{
	if (row->pages_migrated >= MIN_PAGES && row->flow_src != row->flow_dst && !row->flow_unsure)
		return phrase("%lld", row->flow_dst);
	return phrase("NODE");
}

char *rule_vm_balancing(const struct facts *facts)
{
	const struct summary *sum = facts->sum;
	const struct process_row *worst = NULL;
	struct phrase home;
	size_t others = 0;

	for_each_row(row, facts->window, process) {
		if (!guest_pays(row, sum))
			continue;
		others += worst != NULL;
		if (!worst || COST_OF(sum, row) > COST_OF(sum, worst))
			worst = row;
	}
	if (!worst)
		return NULL;
	home = likely_home(worst);
	return aprintf("The VM of %s lost %s to balancing in %s, %s of it in %llu faults of its guest, on vCPU threads such as %s (tid %lld). Each scan unmaps the guest's memory, also the pages that then stay.%s"
		       REMEDY(a_memory_policy_spares_a_vm, "if the VM fits in one node, start it under numactl --cpunodebind %s --membind %s, which stops the scans. A cpuset is no such memory policy."),
		       name_process(worst).s, text_ns(COST_OF(sum, worst)).s,
		       text_ns(sum->window_ns).s, text_ns(MIN(worst->guest_cost_ns, COST_OF(sum, worst))).s,
		       worst->guest_cost_count, worst->vcpu_comm, worst->vcpu_tid,
		       others ? phrase(" Other VMs that lost 1%% or more: %zu.", others).s : "",
		       home.s, home.s);
}
