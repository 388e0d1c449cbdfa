// SPDX-License-Identifier: GPL-2.0
/*
 * Compaction moves pages into the holes of higher page blocks that are partly in
 * use. So this takes pages until it has both low and high ones, keeps the lowest,
 * and makes holes of the high ones.
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "counters.h"
#include "fragments.h"
#include "tasks.h"

#define CPU_LIST_FRACTION "/proc/sys/vm/percpu_pagelist_high_fraction"
#define PFN_MASK ((1ULL << 55) - 1)
#define STEP 1024

/* Compaction does not see the freed pages in a CPU's list. At its shortest, this many. */
#define CPU_LIST_PAGES 512
#define HOLES (COMPACTED_PAGES + CPU_LIST_PAGES)

struct frame {
	long block, page;
};

static long pages_per_block(void)
{
	return atol(strchr(strstr(slurp("/proc/pagetypeinfo"), "Pages per block"), ':') + 1);
}

static void find_frames(struct region region, struct frame *frames, long first, long block_pages)
{
	char *start = region.start + first * page_size;
	int fd = open("/proc/self/pagemap", O_RDONLY);
	uint64_t entries[STEP];

	if (pread(fd, entries, sizeof(entries), (uintptr_t)start / page_size * sizeof(*entries)) !=
	    sizeof(entries))
		fatal("pagemap");
	close(fd);
	for (long i = 0; i < STEP; i++) {
		frames[first + i].block = (entries[i] & PFN_MASK) / block_pages;
		frames[first + i].page = first + i;
	}
}

static int lower_first(const void *a, const void *b)
{
	return ((const struct frame *)a)->block - ((const struct frame *)b)->block;
}

/* The lowest pages, and one in each higher block so that it is partly in use. */
static bool is_kept(const struct frame *frames, long i)
{
	return i < COMPACTED_PAGES || frames[i].block != frames[i - 1].block;
}

static long count_holes(const struct frame *frames, long count)
{
	long holes = 0;

	for (long i = COMPACTED_PAGES; i < count; i++)
		holes += frames[i].block > frames[COMPACTED_PAGES - 1].block && !is_kept(frames, i);
	return holes;
}

static void free_the_rest(struct region region, const struct frame *frames, long count)
{
	bool *kept = calloc(count, sizeof(*kept));

	for (long i = 0; i < count; i++)
		kept[frames[i].page] = is_kept(frames, i);
	for (long page = 0, from = 0; page <= count; page++) {
		if (page < count && !kept[page])
			continue;
		if (page > from)
			madvise(region.start + from * page_size, (page - from) * page_size,
				MADV_DONTNEED);
		from = page + 1;
	}
	free(kept);
}

/* Compaction moves at least COMPACTED_PAGES, of those that @take has put on the caller's node. */
struct region compacted_fragments(void (*take)(struct region region))
{
	long block_pages = pages_per_block(), count = 0, holes = 0;
	/* At worst, the lowest pages share their block with all that it can hold. */
	struct region region = map_pages(block_pages + 4 * STEP, false);
	struct frame *frames = calloc(region.pages, sizeof(*frames));
	int node = nodes[nr_nodes > 1];

	/* Before 5.14 the lists are that short anyway. */
	if (exists(CPU_LIST_FRACTION))
		set(CPU_LIST_FRACTION, "1000000000");
	run_on(node);
	while (holes < HOLES) {
		if (count + STEP > region.pages)
			give_up("expected %d holes in %ld pages, saw %ld", HOLES, count, holes);
		take((struct region) { region.start + count * page_size, STEP });
		find_frames(region, frames, count, block_pages);
		count += STEP;
		qsort(frames, count, sizeof(*frames), lower_first);
		holes = count_holes(frames, count);
	}
	/* A page in a CPU's batch of new ones is not freed until the batch is. */
	flush_to_lru();
	free_the_rest(region, frames, count);
	if (!poke(text("/sys/devices/system/node/node%d/compact", node), "1"))
		fatal("compact");
	free(frames);
	return region;
}

void compact_fragments(void)
{
	unmap(compacted_fragments(touch));
}
