/* SPDX-License-Identifier: GPL-2.0 */
/* A KVM guest with one vCPU, which writes to each page of a region, pass after pass. */
#ifndef NC_LIB_VCPU_H
#define NC_LIB_VCPU_H

#include "memory.h"

/* KVM's tracepoint for a stage-2 fault. */
#ifdef __aarch64__
#define ABORT_EVENT "kvm_guest_fault"
#else
#define ABORT_EVENT "kvm_page_fault"
#endif

/* In vcpu.c's assembly. */
extern const char guest_code[], guest_code_end[];

struct vcpu {
	struct region memory;
	struct kvm_run *run;
	int vm, fd;
	double tick_ns;
};

/* The guest's code has one more page, which the VMM has touched. */
void vcpu_create(struct vcpu *vcpu, struct region memory);
void vcpu_aim(struct vcpu *vcpu, long first, long pages);
long long vcpu_pass(struct vcpu *vcpu);
void vcpu_log_writes(struct vcpu *vcpu);

#endif
