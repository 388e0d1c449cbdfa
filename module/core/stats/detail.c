// SPDX-License-Identifier: GPL-2.0
/* Completes a record from the current thread. Preemption is off. */
#include <linux/ktime.h>
#include <linux/topology.h>

#include "core/pages.h"
#include "core/stats/detail.h"
#include "core/stats/payer.h"

/* Each type that has no entry is some sort of fault. */
static const struct {
	const char *kind, *name;
} nc_words[NC_EVENT_TYPES] = {
	[NC_GUEST_FAULT] = { "guest_fault" },
	[NC_MIGRATION] = { "migration" },
	[NC_UNTIMED_MIGRATION] = { "migration" },
	[NC_SCAN] = { "scan", "scan" },
	[NC_THROTTLE] = { "throttle", "memory_high" },
	[NC_COLLAPSE] = { "collapse", "collapse" },
};

/*
 * As /proc/PID/maps names it. The VMA may be gone by now, so a probe has noted any
 * file while it was locked, and the rest goes by the address. Where no probe saw the
 * VMA, the page that is there tells what it can.
 */
const char *nc_mapping_of(const struct nc_fault_record *fault)
{
	const struct mm_struct *mm = current->mm;
	struct nc_mapped mapped = { .anonymous = true };
	unsigned long address = fault->address;

	if (fault->file)
		return fault->shared ? "shared" : "file";
	if (!fault->mapping_seen)
		mapped = nc_mapped_at(address);
	if (!mm || !mapped.anonymous)
		return mapped.shared ? "shared" : mapped.file ? "file" : "";
	if (nc_is_heap(mm, address))
		return "heap";
	/* The environment lies at the top of the first stack, which may be growing. */
	if (data_race(PAGE_ALIGN(mm->env_end) - address <= mm->stack_vm << PAGE_SHIFT))
		return "stack";
	return "anonymous";
}

static void nc_fill_fault(struct nc_detail *detail, const struct nc_event *event)
{
	const struct nc_fault_record *fault = &event->fault;

	detail->address = fault->address;
	detail->name = event->type == NC_UNTIMED_HINT ? "untimed" : nc_class_names[fault->class];
	detail->fault_kind = nc_kind_names[fault->kind];
	if (nc_is_fault(event))
		detail->mapping = nc_mapping_of(fault);
	if (fault->file)
		memcpy(detail->file, fault->file, NC_FILE_LEN);
}

void nc_detail_fill(struct nc_detail *detail, const struct nc_event *event)
{
	*detail = (struct nc_detail) {
		.end_ns = ktime_get_mono_fast_ns(),
		.latency_ns = event->ns,
		.cgroup_id = nc_cgroup_id(current),
		.kind = nc_words[event->type].kind ?: "fault",
		.name = nc_words[event->type].name,
		.fault_kind = "",
		.mapping = "",
		.slept_in = nc_slept_in(event),
		.pages = event->pages,
		.src = event->src,
		.dst = event->dst,
		.type = event->type,
		.node = numa_node_id(),
		.cpu = smp_processor_id(),
		.pid = current->tgid,
		.tid = current->pid,
	};
	/* Another thread may be renaming this one. */
	data_race(memcpy(detail->comm, current->comm, TASK_COMM_LEN));
	nc_causes_add(detail->causes, event);
	nc_subjects_call(find_holder, event, &detail->holder);

	if (nc_is_migration(event))
		detail->name = nc_reason_names[event->reason] ?: "unknown";
	else if (!detail->name)
		nc_fill_fault(detail, event);
}
