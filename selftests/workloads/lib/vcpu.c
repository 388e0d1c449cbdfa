// SPDX-License-Identifier: GPL-2.0
/* Sets the guest up, and runs it. It has no page tables of its own. */
#include <errno.h>
#include <fcntl.h>
#include <linux/kvm.h>
#include <numaif.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "vcpu.h"

/* The code is at address 0. */
#define MMIO_ADDRESS 0x10000000L
#define MEMORY_ADDRESS 0x40000000L
/* A pass ends in a loop, as time that goes on touching pages is slow to emulate. */
#define SPINS "0x80000"

#define KVM(fd, request, argument) ({			\
	int result = ioctl(fd, request, argument);	\
							\
	if (result < 0)					\
		fatal(#request);			\
	result;						\
})

#ifdef __aarch64__
/* x0 and x1 are the memory's ends, x2 the page size, and x3 the MMIO address. */
asm(".pushsection .rodata\n"
	".globl guest_code, guest_code_end\n"
	".balign 4\n"
	"guest_code: mrs x5, cntvct_el0\n"
	"1:	mov x4, x0\n"
	"2:	str x4, [x4]\n"
	"	add x4, x4, x2\n"
	"	cmp x4, x1\n"
	"	b.lo 2b\n"
	"	mov x4, " SPINS "\n"
	"3:	subs x4, x4, 1\n"
	"	b.ne 3b\n"
	"	mov x6, x5\n"
	"	isb\n"
	"	mrs x5, cntvct_el0\n"
	"	sub x6, x5, x6\n"
	"	str w6, [x3]\n"
	"	b 1b\n"
	"guest_code_end: .popsection");

static void set_arguments(struct vcpu *vcpu, const uint64_t *arguments)
{
	for (int i = 0; i < 4; i++) {
		struct kvm_one_reg x = {
			KVM_REG_ARM64 | KVM_REG_SIZE_U64 | KVM_REG_ARM_CORE | 2 * i,
			(uintptr_t)&arguments[i],
		};

		KVM(vcpu->fd, KVM_SET_ONE_REG, &x);
	}
}

static void set_up(struct vcpu *vcpu)
{
	struct kvm_vcpu_init init;
	uint64_t hz;

	KVM(vcpu->vm, KVM_ARM_PREFERRED_TARGET, &init);
	KVM(vcpu->fd, KVM_ARM_VCPU_INIT, &init);
	asm("mrs %0, cntfrq_el0" : "=r" (hz));
	vcpu->tick_ns = 1e9 / hz;
}
#else
/* esi and edi are the memory's ends, ebp the page size, and ebx the MMIO address. */
asm(".pushsection .rodata\n"
	".globl guest_code, guest_code_end\n"
	".code32\n"
	"guest_code: rdtsc\n"
	"1:	mov %eax, %esp\n"
	"	mov %esi, %ecx\n"
	"2:	mov %ecx, (%ecx)\n"
	"	add %ebp, %ecx\n"
	"	cmp %edi, %ecx\n"
	"	jb 2b\n"
	"	mov $" SPINS ", %ecx\n"
	"3:	loop 3b\n"
	"	rdtsc\n"
	"	mov %eax, %ecx\n"
	"	sub %esp, %ecx\n"
	"	mov %ecx, (%ebx)\n"
	"	jmp 1b\n"
	".code64\n"
	"guest_code_end: .popsection");

static void set_arguments(struct vcpu *vcpu, const uint64_t *arguments)
{
	struct kvm_regs regs;

	KVM(vcpu->fd, KVM_GET_REGS, &regs);
	regs.rsi = arguments[0];
	regs.rdi = arguments[1];
	regs.rbp = arguments[2];
	regs.rbx = arguments[3];
	KVM(vcpu->fd, KVM_SET_REGS, &regs);
}

/* Protected mode, with flat segments. */
static void set_up(struct vcpu *vcpu)
{
	struct kvm_regs regs = { .rflags = 2 };
	struct kvm_segment flat = { .limit = ~0U, .type = 3, .present = 1, .db = 1, .s = 1, .g = 1 };
	struct kvm_sregs sregs;

	KVM(vcpu->fd, KVM_GET_SREGS, &sregs);
	sregs.cr0 |= 1;
	sregs.cs = sregs.ds = sregs.es = sregs.ss = flat;
	sregs.cs.type = 11;
	KVM(vcpu->fd, KVM_SET_SREGS, &sregs);
	KVM(vcpu->fd, KVM_SET_REGS, &regs);
	vcpu->tick_ns = 1e6 / KVM(vcpu->fd, KVM_GET_TSC_KHZ, 0);
}
#endif

static void set_slot(struct vcpu *vcpu, long address, struct region region, int flags)
{
	struct kvm_userspace_memory_region slot = {
		!!address, flags, address, region.pages * page_size, (uintptr_t)region.start
	};

	KVM(vcpu->vm, KVM_SET_USER_MEMORY_REGION, &slot);
}

/* The passes to come write to so many @pages, from the @first. */
void vcpu_aim(struct vcpu *vcpu, long first, long pages)
{
	uint64_t start = MEMORY_ADDRESS + first * page_size;

	set_arguments(vcpu, (uint64_t[]) { start, start + pages * page_size, page_size, MMIO_ADDRESS });
}

void vcpu_create(struct vcpu *vcpu, struct region memory)
{
	struct region code = map_pages(1, false);
	int kvm = open("/dev/kvm", O_RDWR);

	if (kvm < 0)
		fatal("/dev/kvm");
	/* This keeps the scanner off the code, whose faults would blur the counts. */
	if (mbind(code.start, page_size, MPOL_LOCAL, NULL, 0, 0))
		fatal("mbind");
	memcpy(code.start, guest_code, guest_code_end - guest_code);
	__builtin___clear_cache(code.start, code.start + page_size);
	vcpu->memory = memory;
	vcpu->vm = KVM(kvm, KVM_CREATE_VM, 0);
	set_slot(vcpu, 0, code, 0);
	set_slot(vcpu, MEMORY_ADDRESS, memory, 0);
	vcpu->fd = KVM(vcpu->vm, KVM_CREATE_VCPU, 0);
	vcpu->run = mmap(NULL, KVM(kvm, KVM_GET_VCPU_MMAP_SIZE, 0), PROT_READ | PROT_WRITE,
			 MAP_SHARED, vcpu->fd, 0);
	if (vcpu->run == MAP_FAILED)
		fatal("the vCPU's page");
	set_up(vcpu);
	vcpu_aim(vcpu, 0, memory.pages);
}

/* Returns the time since the end of the last pass, by the guest's clock. It is one MMIO exit. */
long long vcpu_pass(struct vcpu *vcpu)
{
	uint32_t ticks;

	while (ioctl(vcpu->fd, KVM_RUN, 0))
		if (errno != EINTR)
			fatal("KVM_RUN");
	if (vcpu->run->exit_reason != KVM_EXIT_MMIO || vcpu->run->mmio.phys_addr != MMIO_ADDRESS)
		give_up("the guest stopped, for KVM's reason %u", vcpu->run->exit_reason);
	memcpy(&ticks, vcpu->run->mmio.data, sizeof(ticks));
	return ticks * vcpu->tick_ns;
}

void vcpu_log_writes(struct vcpu *vcpu)
{
	set_slot(vcpu, MEMORY_ADDRESS, vcpu->memory, KVM_MEM_LOG_DIRTY_PAGES);
}
