/* SPDX-License-Identifier: GPL-2.0 */
/* KVM: the stage-2 faults of guests, and what balancing their memory costs them. */
#ifndef NC_KVM_SUBJECT_H
#define NC_KVM_SUBJECT_H

#include "core/subject.h"

/* For the guest's fault that is open. */
struct nc_kvm_thread {
	u8 host_faults;		/* nc_host_faults() at its start */
	bool unmapped;		/* it is where the balancer had made KVM unmap the guest's pages */
};

struct nc_kvm_process {
	struct nc_task_vote vcpu;	/* the thread that has lately spent most in its guest's faults */
};

struct nc_kvm_totals {};
struct nc_kvm_pair {};

int nc_kvm_init(void);
void nc_kvm_exit(void);
void nc_kvm_after_switch(void);
void nc_kvm_end_fault(struct nc_thread *thread);
void nc_kvm_show_faults(struct seq_file *file, struct nc_scratch *scratch);
void nc_kvm_put_process(struct seq_file *file, const struct nc_process *row);

static const struct nc_subject nc_kvm_subject __maybe_unused = {
	.init = nc_kvm_init,
	.exit = nc_kvm_exit,
	.after_switch = nc_kvm_after_switch,
	.thread_moves_on = nc_kvm_end_fault,
	.show_faults = nc_kvm_show_faults,
	.put_process = nc_kvm_put_process,
};

#endif
