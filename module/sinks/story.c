// SPDX-License-Identifier: GPL-2.0
/* Completes a record from the current thread. Preemption is off. */
#include <linux/ktime.h>
#include <linux/topology.h>

#include "names.h"
#include "pages.h"
#include "sinks/holders.h"
#include "sinks/story.h"

/*
 * As /proc/PID/maps names it. The VMA may be gone by now, so a probe has noted any
 * file while it was locked, and the rest goes by the address. Where no probe saw the
 * VMA, the page that is there tells what it can.
 */
static const char *nc_mapping_of(const struct nc_fault_record *fault)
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
	/* Other threads may be moving these borders. */
	if (data_race(address >= mm->start_brk && address < PAGE_ALIGN(mm->brk)))
		return "heap";
	/* Likewise. The environment lies at the top of the first stack. */
	if (data_race(PAGE_ALIGN(mm->env_end) - address <= mm->stack_vm << PAGE_SHIFT))
		return "stack";
	return "anonymous";
}

static void nc_tell_fault(struct nc_story *story, const struct nc_event *event)
{
	const struct nc_fault_record *fault = &event->fault;

	story->kind = event->origin == NC_GUEST_FAULT ? "guest_fault" : "fault";
	story->address = fault->address;
	story->hint = event->origin == NC_UNTIMED_HINT || fault->class < NC_HINT_CLASSES;
	story->detail = event->origin == NC_UNTIMED_HINT ? "untimed" : nc_class_names[fault->class];
	story->fault_kind = nc_kind_names[fault->kind];
	if (nc_is_fault(event))
		story->mapping = nc_mapping_of(fault);
	if (fault->file)
		memcpy(story->file, fault->file, NC_FILE_LEN);
}

void nc_story_tell(struct nc_story *story, const struct nc_event *event)
{
	*story = (struct nc_story) {
		.end_ns = ktime_get_mono_fast_ns(),
		.latency_ns = event->ns,
		.fault_kind = "",
		.mapping = "",
		.pages = event->pages,
		.src = event->src,
		.dst = event->dst,
		.origin = event->origin,
		.node = numa_node_id(),
		.cpu = smp_processor_id(),
		.pid = current->tgid,
		.tid = current->pid,
	};
	/* Another thread may be renaming this one. */
	data_race(memcpy(story->comm, current->comm, TASK_COMM_LEN));
	nc_causes_add(story->causes, event->delays, event->ns);
	if (event->lock_wait)
		story->holder = nc_find_holder(current, event->lock_wait);

	switch (event->origin) {
	case NC_MIGRATION:
	case NC_UNTIMED_MIGRATION:
		story->kind = "migration";
		story->detail = nc_reason_names[event->reason] ?: "unknown";
		break;
	case NC_SCAN:
		story->kind = "scan";
		story->detail = "scan";
		break;
	case NC_THROTTLE:
		story->kind = "throttle";
		story->detail = "memory_high";
		break;
	case NC_COLLAPSE:
		story->kind = "collapse";
		story->detail = "collapse";
		break;
	default:
		nc_tell_fault(story, event);
	}
}
