// SPDX-License-Identifier: GPL-2.0
/*
 * Memory that the scanner does not mark causes no event. So after a scan, the thread looks at a few
 * random pages of each large mapping, and at where its process's threads run. Preemption is off.
 */
#include "compat/files.h"
#include "compat/tasks.h"
#include "core/stats/processes.h"
#include "uses/uses.h"

/* These bound the time of a look. The next one goes on where it stopped. */
#define NC_LOOK_STEPS 2048
#define NC_LOOK_THREADS 4096
#define NC_MIN_PROBES 4
#define NC_MAX_PROBES 32

#define NC_NODES (MAX_NUMNODES < NC_MAX_NODES ? MAX_NUMNODES : NC_MAX_NODES)

/* The samples are the looks from the row's node. The pages lay on that node, and are summed over all looks. */
#define NC_LOOK_COUNTS(X)								\
	NC_SAMPLE_COUNTS(X)								\
	X(stranded_looks)	/* that found any stranded page */			\
	X(pages)									\
	X(unmarked_pages)	/* not marked, though the scanner is meant to */	\
	X(stranded_pages)	/* those of them that lay away from their threads */	\
	X(pinned_pages)		/* those of the unmarked that were pinned */

struct nc_look_counts {
	NC_LOOK_COUNTS(NC_SITE_COUNT)
};

static void nc_put_look_counts(struct seq_file *file, const void *row)
{
	const struct nc_look_counts *counts = row;

	NC_LOOK_COUNTS(NC_PUT_COUNT)
}

struct nc_site_table nc_looks __read_mostly = { "look", sizeof(struct nc_look_counts), nc_put_look_counts };

/* The nodes on which the process's threads have lately had over an eighth of the busiest one's load. */
struct nc_busy {
	DECLARE_BITMAP(nodes, NC_NODES);
};

/* The node of a thread that has run in the last second, or NUMA_NO_NODE. */
static int nc_node_of_thread(const struct task_struct *task)
{
#ifdef CONFIG_SCHED_INFO
	/* The scheduler is changing these; any answer will do. */
	if (data_race(!task->on_rq && nc_since(task->sched_info.last_arrival, local_clock()) > NSEC_PER_SEC))
		return NUMA_NO_NODE;
#endif
	return cpu_to_node(task_cpu(task));
}

static noinline void nc_find_busy(struct nc_busy *busy)
{
	u32 loads[NC_NODES] = {}, most = 0;
	struct task_struct *task;
	int node;

	for_each_thread(current, task) {
		node = nc_node_of_thread(task);
		if (node == NUMA_NO_NODE)
			continue;
		/* Likewise. */
		loads[node] += 1 + data_race(nc_task_load(task));
		most = max(most, loads[node]);
	}
	for_each_node(node)
		if (loads[node] > most / 8)
			__set_bit(node, busy->nodes);
}

/* A folio on @node is so if its last @user has left since; or, failing that, if no thread is there. */
static bool nc_is_stranded(const struct nc_busy *busy, struct nc_user user, int node)
{
	const struct task_struct *task = user.tid ? nc_task_of(user.tid) : NULL;
	int now = task && task->tgid == current->tgid ? nc_node_of_thread(task) : NUMA_NO_NODE;

	return now != node && ((now != NUMA_NO_NODE && now != user.node) || !test_bit(node, busy->nodes));
}

/* What one probe found. The folio may be freed meanwhile. */
struct nc_found {
	u8 node;
	bool present : 1, unmarked : 1, stranded : 1, pinned : 1;
};

static struct nc_found nc_probe_page(const struct nc_busy *busy, const struct nc_area *area, unsigned long address)
{
	struct nc_mapped mapped = nc_mapped_at(address);
	nc_folio_t *folio = (nc_folio_t *)mapped.head;
	unsigned long pages = mapped.huge ? BIT(PMD_SHIFT - PAGE_SHIFT) : 1;
	struct nc_found found = {};
	bool pinned, forked;

	if (!folio)
		return found;
	found.present = true;
	found.node = folio_nid(folio);
	pinned = folio_maybe_dma_pinned(folio);
	forked = mapped.anonymous && !pinned && (mapped.huge || !folio_order(folio)) && folio_ref_count(folio) > 1;
	/* The scanner leaves alone what is shared since a fork, and what is local to a process's only thread. */
	found.unmarked = !mapped.marked && !forked && (get_nr_threads(current) > 1 || found.node != numa_node_id());
	if (found.unmarked)
		found.stranded = nc_is_stranded(busy, nc_last_user(area, address, pages, NUMA_NO_NODE), found.node);
	found.pinned = found.unmarked && pinned;
	return found;
}

/* Each of the @count probes stands for so many @pages. */
static void nc_count_probes(struct nc_site_key *key, struct nc_found *probes, unsigned int count, u64 pages)
{
	struct nc_found *first, *probe, *end = probes + count;
	struct nc_look_counts look = {};

	for (probe = probes; probe < end; probe++) {
		look.samples |= probe->present;
		look.stranded_looks |= probe->stranded;
	}
	key->node = numa_node_id();
	if (look.samples)
		nc_site_add(&nc_looks, key, &look);
	for (first = probes; first < end; first++) {
		struct nc_look_counts counts = {};

		if (!first->present)
			continue;
		key->node = first->node;
		for (probe = first; probe < end; probe++) {
			if (!probe->present || probe->node != key->node)
				continue;
			probe->present = false;
			counts.pages += pages;
			counts.unmarked_pages += probe->unmarked * pages;
			counts.stranded_pages += probe->stranded * pages;
			counts.pinned_pages += probe->pinned * pages;
		}
		nc_site_add(&nc_looks, key, &counts);
	}
}

/* Libraries lie wherever they were first read, and a policy means that someone chose the place. */
static bool nc_is_worth_a_look(const struct vm_area_struct *vma)
{
	return vma->vm_end - vma->vm_start >= NC_MIN_AREA && !(vma->vm_flags & (VM_IO | VM_PFNMAP | VM_MIXEDMAP)) &&
	       (vma->vm_flags & VM_WRITE || (vma->vm_file && nc_is_shared_memory(vma))) &&
	       !nc_policy_of_vma(vma).name;
}

/* Returns the number of probes, of which each is a tracked page, at random, in its own part of the mapping. */
static noinline unsigned int nc_look_at(const struct vm_area_struct *vma, const struct nc_busy *busy)
{
	unsigned long size = vma->vm_end - vma->vm_start;
	unsigned int i, count = clamp_t(unsigned long, size / SZ_1M, NC_MIN_PROBES, NC_MAX_PROBES);
	u32 pages = min_t(u64, (size >> PAGE_SHIFT) / count, U32_MAX);
	struct nc_site_key key = nc_own_site_key();
	struct nc_found probes[NC_MAX_PROBES];

	key.area = nc_area_of(vma, vma->vm_start);
	key.kind = is_vm_hugetlb_page((struct vm_area_struct *)vma) ? "hugetlb" : "";
	for (i = 0; i < count; i++) {
		u64 page = (vma->vm_start >> PAGE_SHIFT) + (u64)i * pages + nc_draw_below(&nc_this_cpu()->draw, pages);
		unsigned long address = nc_tracked_page(page) << PAGE_SHIFT;

		if (address < vma->vm_start || address >= vma->vm_end)
			address = page << PAGE_SHIFT;
		/* Other threads may be freeing the page. */
		probes[i] = data_race(nc_probe_page(busy, &key.area, address));
	}
	nc_count_probes(&key, probes, count, pages);
	return count;
}

/* @process is a copy of the current one's state, which this brings up to date. */
void nc_look(struct nc_uses_process *process)
{
	struct nc_busy busy = {};
	const struct vm_area_struct *vma;
	unsigned int steps = 0;

	if (!current->mm || get_nr_threads(current) > NC_LOOK_THREADS || nc_own_policy().stops_scans ||
	    !nc_lock_areas())
		return;
	rcu_read_lock();
	nc_find_busy(&busy);
	process->busy_nodes = *busy.nodes;
	for (vma = find_vma(current->mm, process->look_from); vma && steps < NC_LOOK_STEPS;
	     vma = find_vma(current->mm, vma->vm_end))
		steps += nc_is_worth_a_look(vma) ? nc_look_at(vma, &busy) : 1;
	process->look_from = vma ? vma->vm_start : 0;
	rcu_read_unlock();
	nc_unlock_areas();
}
