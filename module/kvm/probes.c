// SPDX-License-Identifier: GPL-2.0
/*
 * The stage-2 faults of KVM's guests. No hook sees the handler return without a trap, so a
 * fault lasts until its vCPU enters the guest again, leaves for the VMM, or starts a scan
 * or a fault of its own. Only threads that run a guest, or unmap its memory, come here.
 */
#include "compat/faults.h"
#include "compat/kvm.h"
#include "core/events/nonfault.h"
#include "hooks/clock.h"
#include "kvm/probes.h"

#ifdef NC_HAVE_KVM
/* A fault on a page that is @mapped is for its permissions or its age. */
static void nc_guest_start(bool mapped)
{
	struct nc_thread *thread = nc_thread_claim();

	if (unlikely(!thread)) {
		nc_lose(NC_FAULT_NO_SLOT);
		return;
	}
	nc_kvm_end_fault(thread);
	nc_open_fault(thread, 0, numa_node_id(), NC_MARK_GUEST | (mapped ? NC_MARK_PRESENT : 0));
	thread->kvm = (struct nc_kvm_thread) { nc_host_faults(current->maj_flt, current->min_flt) };
	nc_fault_start(thread, nc_cycles());
}

/* The access is emulated, as it was to no memory. */
static void nc_on_mmio(const unsigned long *args)
{
	struct nc_thread *thread = nc_thread_find();

	if (nc_in_guest_fault(thread))
		nc_fault_close(thread);
}

/* KVM looks up where the guest's page is in its process. */
static void nc_on_slot(const unsigned long *args)
{
	struct kvm_memory_slot *slot = (void *)args[0];
	struct nc_thread *thread = nc_thread_find();

	if (!nc_in_guest_fault(thread))
		return;
	if (!slot) {
		nc_fault_close(thread);
		return;
	}
	thread->fault.address = __gfn_to_hva_memslot(slot, args[1]);
	if (!nc_is_marked(thread, NC_MARK_PRESENT) && nc_balancer_unmapped(thread->fault.address))
		thread->kvm.unmapped = true;
}

static void nc_unmapped(struct nc_unmap unmap)
{
	struct nc_thread *thread = nc_thread_find();
	const struct nc_call *call = nc_open_call(thread);
	bool by_balancer = call ? call->flags & NC_CALL_BALANCER : nc_in_nonfault(thread, NC_SCAN);

	/* A move also unmaps from other VMs that share the page, whose pid is not known. */
	if (!by_balancer || unmap.mm == current->mm)
		nc_note_unmap(unmap, by_balancer);
}

/* KVM's notifier, which unmaps a range from the guest. */
static void nc_on_unmap(const unsigned long *args)
{
	nc_unmapped((struct nc_unmap) {
		(void *)nc_notified(args, mm, 1), nc_notified(args, start, 2),
		nc_notified(args, end, 3),
	});
}

#ifdef NC_HAVE_INVALIDATE_PAGE
/* kvm_mmu_notifier_invalidate_page(notifier, mm, address) */
static void nc_on_unmap_page(const unsigned long *args)
{
	nc_unmapped((struct nc_unmap) { (void *)args[1], args[2], args[2] + PAGE_SIZE });
}
#endif

#ifdef CONFIG_ARM64
/* The headers for modules lack the prototypes of KVM's tracepoints. They date from Linux 3.9. */
static void nc_on_abort(void *hook, unsigned long pc, unsigned long esr, unsigned long address,
			unsigned long long ipa)
{
	nc_gated(hook, nc_guest_start(esr & NC_ESR_PRESENT));
}

static void nc_on_entry(void *hook, unsigned long pc)
{
	nc_gated(hook, nc_kvm_end_fault(nc_thread_find()));
}

static void nc_on_exit(void *hook, u32 reason, int err)
{
	nc_gated(hook, nc_kvm_end_fault(nc_thread_find()));
}

#define NC_ENTRY_HOOK { NC_TRACEPOINT, "kvm_entry", .on_trace = nc_on_entry }
#define NC_EXIT_HOOK { NC_TRACEPOINT, "kvm_userspace_exit", .on_trace = nc_on_exit }
#define NC_MMIO_HOOK { NC_ENTRY, "io_mem_abort", nc_on_mmio }
#define NC_START_HOOK { NC_TRACEPOINT, "kvm_guest_fault", .on_trace = nc_on_abort }
#else
/* kvm_mmu_page_fault(vcpu, address, error_code, ...) */
static void nc_on_abort(const unsigned long *args)
{
	nc_guest_start(args[2] & PFERR_PRESENT_MASK);
}

static void nc_on_end(const unsigned long *args)
{
	nc_kvm_end_fault(nc_thread_find());
}

#define NC_ENTRY_HOOK { NC_ENTRY, "svm_vcpu_run vmx_vcpu_run", nc_on_end }
#define NC_EXIT_HOOK { NC_ENTRY, "kvm_sigset_deactivate", nc_on_end }
#define NC_MMIO_HOOK { NC_ENTRY, "x86_emulate_instruction", nc_on_mmio }
#define NC_START_HOOK { NC_ENTRY, "kvm_mmu_page_fault", nc_on_abort }
#endif

/* The start comes last, as no fault may begin without all the others. */
struct nc_probe nc_guest_probes[] = {
	{
		.name = "guest_entry",
		.needs = "faults",
		.hook = NC_ENTRY_HOOK,
	}, {
		.name = "guest_exit",
		.needs = "guest_entry",
		.hook = NC_EXIT_HOOK,
	}, {
		.name = "guest_mmio",
		.needs = "guest_exit",
		.hook = NC_MMIO_HOOK,
	}, {
		.name = "guest_slot",
		.needs = "guest_mmio",
		.hook = { NC_ENTRY, NC_SYM_GUEST_SLOT, nc_on_slot },
	}, {
		.name = "guest_unmap",
		.needs = "guest_slot",
		.hook = { NC_ENTRY, "kvm_mmu_notifier_invalidate_range_start", nc_on_unmap },
	},
#ifdef NC_HAVE_INVALIDATE_PAGE
	{
		.name = "guest_unmap_page",
		.needs = "guest_unmap",
		.hook = { NC_ENTRY, "kvm_mmu_notifier_invalidate_page", nc_on_unmap_page },
	},
#endif
	{
		.name = "guest_faults",
		.needs = __is_defined(NC_HAVE_INVALIDATE_PAGE) ? "guest_unmap_page" : "guest_unmap",
		.hook = NC_START_HOOK,
	},
	{}
};
#else
struct nc_probe nc_guest_probes[] = {
	{
		.name = "guest_faults",
		.lacks = "CONFIG_KVM",
		.hook = { NC_ENTRY, "kvm" },
	},
	{}
};
#endif
