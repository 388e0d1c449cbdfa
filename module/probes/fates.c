// SPDX-License-Identifier: GPL-2.0
/* What becomes of the folios that the balancer moves. All run with preemption off. */
#include "probes/fates.h"
#include "probes/threads.h"
#include "sinks/fates.h"

#include <trace/events/kmem.h>

/* It comes before the old folio is freed, which therefore ends no fate. */
void nc_fates_note_move(nc_folio_t *old, nc_folio_t *new, bool by_balancer)
{
	int src = folio_nid(old), dst = folio_nid(new);
	unsigned int order = folio_order(old);

	if (nc_fates_have(folio_pfn(old), order)) {
		if (src == dst)
			nc_fates_carry(folio_pfn(old), folio_pfn(new), order);
		else
			nc_fates_end(folio_pfn(old), order, NC_MOVED_AGAIN);
	}
	if (by_balancer)
		nc_fates_follow(folio_pfn(new), order, src, dst);
}

void nc_fates_note_hint(nc_folio_t *folio, bool local)
{
	if (nc_fates_have(folio_pfn(folio), folio_order(folio)))
		nc_fates_hint(folio_pfn(folio), folio_order(folio), local);
}

/* A collapse frees base pages, but their contents stay, in a huge one. */
static enum nc_fate nc_fate_of_freed(void)
{
	struct nc_thread *thread;

	if (!in_task())
		return NC_FREED;
	if (current->flags & PF_EXITING)
		return NC_FREED_AT_EXIT;
	thread = nc_thread_find();
	return thread && thread->chore == NC_COLLAPSE ? NC_KEPT : NC_FREED;
}

/* For every page that the machine frees, in any context. An NMI frees no user's page. */
static void nc_on_free(void *hook, struct page *page, unsigned int order)
{
	check_trace_callback_type_mm_page_free(nc_on_free);
	if (!nc_hook_enter(hook))
		return;
	if (unlikely(nc_fates_have(page_to_pfn(page), order)) && !in_nmi())
		nc_fates_end(page_to_pfn(page), order, nc_fate_of_freed());
	nc_hook_exit();
}

struct nc_probe nc_fate_probes[] = {
	{
		.name = "fates",
		.groups = NC_GROUP_FATES,
		.lacks = NC_LACKS(CONFIG_NUMA_BALANCING),
		.needs = "routes",
		.hook = { NC_TRACEPOINT, "mm_page_free", .on_trace = nc_on_free },
	},
	{}
};
