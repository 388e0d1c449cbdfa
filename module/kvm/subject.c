// SPDX-License-Identifier: GPL-2.0
/* Counts and prints the guests' faults, and follows KVM's own module. */
#include <linux/module.h>

#include "core/debugfs/files.h"
#include "core/probes/control.h"
#include "core/stats/emit.h"
#include "hooks/clock.h"
#include "kvm/probes.h"

/* All vCPUs share their process's row. So beside the drawn faults, only a batch's first votes there. */
static __always_inline bool nc_votes(const struct nc_cpu *cpu, const struct nc_event *event)
{
	/* A reader may be flushing the batch. */
	u64 flushed = data_race(cpu->flushed.counts.guest.faults.count);

	return event->weight_ns || !nc_is_batched(event, cpu->node) ||
	       cpu->batch.counts.guest.faults.count - flushed <= 1;
}

static noinline void nc_vote_vcpu(const struct nc_cpu *cpu, u64 ns)
{
	struct nc_set_guard guard;

	nc_vote_task(&nc_lock_own_row(&guard, cpu)->kvm.vcpu, current->pid, current->comm, ns);
	nc_set_unlock(&guard);
}

static noinline void nc_finish_guest_fault(struct nc_thread *thread)
{
	struct nc_event event =
		nc_guest_fault_end(thread, nc_host_faults(current->maj_flt, current->min_flt), nc_now());
	struct nc_cpu *cpu;

	nc_emit(&event);
	nc_for_each_own_part(cpu)
		if (nc_votes(cpu, &event))
			nc_vote_vcpu(cpu, event.weight_ns ?: event.ns);
}

/* KVM has dealt with a guest's fault when its thread turns to anything else. @thread may be NULL. */
void nc_kvm_end_fault(struct nc_thread *thread)
{
	if (nc_in_guest_fault(thread)) {
		nc_note_switches(thread);
		nc_finish_guest_fault(thread);
	}
}

/*
 * ftrace forgets the hooks in a module that goes, but keeps their addresses in our filter,
 * where they could meet the next module. So the probes on guests come and go with KVM.
 * The vendor's part, which runs the guests, is the last to come and the first to go.
 */
static int nc_on_module(struct notifier_block *block, unsigned long state, void *data)
{
	static const char *const vendors[] = { "kvm_amd", "kvm_intel" };
	/* The other vendor's module may be tried, and then goes without having come alive. */
	static bool starting[ARRAY_SIZE(vendors)];
	const struct module *module = data;
	int vendor = match_string(vendors, ARRAY_SIZE(vendors), module->name);

	if (vendor < 0)
		return NOTIFY_DONE;
	if (state == MODULE_STATE_LIVE)
		nc_control_renew(nc_guest_probes, NULL);
	else if (state == MODULE_STATE_GOING && !starting[vendor])
		nc_control_renew(nc_guest_probes, "a loaded KVM");
	starting[vendor] = state == MODULE_STATE_COMING;
	return NOTIFY_OK;
}

static struct notifier_block nc_watcher = { .notifier_call = nc_on_module };

int nc_kvm_init(void)
{
	nc_probes_add(nc_guest_probes, NC_GROUP_FAULTS, NULL);
	return nc_vms_init() ?: register_module_notifier(&nc_watcher);
}

void nc_kvm_exit(void)
{
	unregister_module_notifier(&nc_watcher);
}

void nc_kvm_show_faults(struct seq_file *file, struct nc_scratch *scratch)
{
	nc_put_fault_rows(file, scratch, true);
}

void nc_kvm_put_process(struct seq_file *file, const struct nc_process *row)
{
	nc_put_amount(file, "guest", &row->guest.faults);
	nc_put_amount(file, "guest_cost", &row->guest.stall);
	nc_put_task(file, "vcpu_tid", row->kvm.vcpu.pid.leader, "vcpu_comm", row->kvm.vcpu.comm);
}
