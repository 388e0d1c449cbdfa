/* SPDX-License-Identifier: GPL-2.0 */
/* Memory in known places, and ways to use it and move it. */
#ifndef NC_LIB_MEMORY_H
#define NC_LIB_MEMORY_H

#include "machine.h"

struct region {
	char *start;
	long pages;
};

static inline struct region page_of(struct region region, long index)
{
	return (struct region) { region.start + index * page_size, 1 };
}

struct region map_pages(long pages, bool huge);
struct region map_huge(long count);
struct region map_hole(long bytes);
struct region bind_to(struct region region, int node);
void unmap(struct region region);

struct region place_pages(int node, long pages, bool huge);
struct region place_mapping(int node, long pages, int flags, int fd);
struct region place_hugetlb(long count);
struct region place_file(int node, long pages);
struct region place_pinned(int node, long pages);

void touch(struct region region);
void touch_for(struct region region, long ms);
long long touch_huge(struct region region);
void peek(struct region region);
void age_pages(char *start, long size);
bool reclaim_huge_page(void);

bool thp_moves_whole(void);
bool hugetlb_moves(void);
long move_to(struct region region, int node);
long pages_on(struct region region, int node);
int node_of(const char *address);
void flush_to_lru(void);
void deactivate(struct region region);

#endif
