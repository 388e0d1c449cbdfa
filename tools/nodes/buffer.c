// SPDX-License-Identifier: GPL-2.0
/* Sizes a buffer, binds it to its node, and checks that it is there. */
#include <linux/mempolicy.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "cgroups/cgroups.h"
#include "core/collect/system.h"
#include "nodes/nodes.h"

#define MIN_BYTES (16 * MIB)
#define USUAL_BYTES (256 * MIB)
#define MAX_CACHES 8
#define CHECKED_PAGES 4096

/* The size of one of @cpu's caches; 0 if it holds no data, or an earlier one of @cpus shares it. */
static u64 cache_bytes(const char *cpus, int cpu, int index)
{
	char *folder __free = aprintf("/sys/devices/system/cpu/cpu%d/cache/index%d", cpu, index);
	char *sharers __free = system_read(phrase("%s/shared_cpu_list", folder).s);

	for (int other = 0; sharers && other < cpu; other++)
		if (ids_have(sharers, other) && ids_have(cpus, other))
			return 0;
	if (system_setting_is(phrase("%s/type", folder).s, "Instruction"))
		return 0;
	return 1024 * system_number(phrase("%s/size", folder).s, "");
}

/*
 * The most cache that one node's CPUs have together; 0 where the firmware does not say.
 * For bandwidth each CPU reads its own part of a buffer, so all their caches can hold it.
 */
u64 node_cache_bytes(const struct snapshot *machine)
{
	u64 most = 0;

	for_each_row(node, machine, node) {
		u64 bytes = 0;

		for (int cpu = 0; cpu < MAX_CPUS; cpu++)
			for (int i = 0; i < MAX_CACHES && ids_have(node->cpus, cpu); i++)
				bytes += cache_bytes(node->cpus, cpu, i);
		most = MAX(most, bytes);
	}
	return most;
}

/* The largest power of two that is of use, and takes at most half of what is free. */
static u64 choose_size(s64 node, u64 cache)
{
	char *info __free = system_read(phrase(PATH_NODES "/node%lld/meminfo", node).s) ?:
			    system_read("/proc/meminfo");
	u64 room = 1024 * (number_after(info, "MemFree:") + number_after(info, "Inactive(file):"));
	u64 allowed = cgroups_room(), bytes = USUAL_BYTES;

	while (bytes < 8 * cache && bytes < room)
		bytes *= 2;
	while (bytes > MIN(room, allowed) / 2)
		bytes /= 2;
	return bytes;
}

/*
 * Links the buffer by a linear congruential generator, whose constants (Knuth's MMIX) give it a
 * full period for any power of two. A link holds an index, as some prefetchers follow pointers.
 */
static void link_randomly(const struct buffer *buffer)
{
	u64 count = buffer->bytes / sizeof(struct link);

	for (u64 i = 0; i < count; i++)
		buffer->links[i].next =
			(i * 6364136223846793005 + 1442695040888963407) & (count - 1);
}

static struct error *check_pages(const struct buffer *buffer, s64 node,
				 struct node_results *results)
{
	u64 count = MIN(buffer->bytes / sysconf(_SC_PAGESIZE), CHECKED_PAGES), stray = 0;
	void *pages[CHECKED_PAGES];
	int nodes[CHECKED_PAGES];

	for (u64 i = 0; i < count; i++)
		pages[i] = (char *)buffer->links + buffer->bytes / count * i;
	if (syscall(SYS_move_pages, 0, count, pages, NULL, nodes, 0))
		return error_new("cannot tell where pages are: %s", strerror(errno));
	for_each(at, nodes, count)
		stray += *at != node;
	if (stray > count / 100)
		return error_new("%s of the pages bound to it were elsewhere",
				 text_percent(stray, count).s);
	results->checked_pages += count;
	results->stray_pages += stray;
	return NULL;
}

/*
 * The buffer must be well beyond the caches in size. On a machine's only node it is neither
 * bound nor checked: there is nowhere else for it to be, and the kernel may lack the calls.
 */
struct error *buffer_alloc(struct buffer *buffer, s64 node, struct node_results *results)
{
	u64 needed = MAX(MIN_BYTES, 2 * results->cache_bytes), mask[MAX_NODES / 64] = {};
	bool only_node = ROWS(&results->machine, node) == 1;
	void *start;

	*buffer = (struct buffer) { .bytes = choose_size(node, results->cache_bytes) };
	if (buffer->bytes < needed)
		return error_new("too little is free, or allowed by the cgroup, for a buffer of %s that outgrows the caches",
				 text_bytes(needed).s);
	start = mmap(NULL, buffer->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
	if (start == MAP_FAILED)
		return error_new("cannot map %s: %s", text_bytes(buffer->bytes).s, strerror(errno));
	buffer->links = start;
	/* With small pages, most of what is measured may be walks of the page tables. */
	madvise(start, buffer->bytes, MADV_HUGEPAGE);
	mask[node % MAX_NODES / 64] = 1ULL << node % 64;
	if (!only_node &&
	    syscall(SYS_mbind, start, buffer->bytes, MPOL_BIND, mask, MAX_NODES + 1, 0))
		return error_new("cannot bind memory to it: %s", strerror(errno));
	link_randomly(buffer);
	return only_node ? NULL : check_pages(buffer, node, results);
}

void buffer_free(struct buffer *buffer)
{
	if (buffer->links)
		munmap(buffer->links, buffer->bytes);
}
