/* SPDX-License-Identifier: GPL-2.0 */
/* Memory in known places, and ways to make the kernel move it or wait for it. */
#ifndef NC_LIB_MEMORY_H
#define NC_LIB_MEMORY_H

#include <pthread.h>
#include <sys/types.h>

#include "machine.h"

/* How long the balancer may take, on an overloaded emulator. */
#define PATIENCE_NS (120000 * MS)

struct region {
	char *start;
	long pages;
};

/* Threads that are asleep in a page fault until end_faults() or release_faults(). */
struct held {
	struct region region, stacks;
	pthread_t *threads;
	int uffd;
};

void run_on(int node);
void confine(pid_t pid, int cpu, int other_cpu);
void opt_out_of_balancing(bool out);
void add_idle_thread(void);
void add_idle_crowd(long count);

struct region map_pages(long pages, bool huge);
struct region map_hole(long bytes);
struct region place_pages(int node, long pages, bool huge);
struct region place_mapping(int node, long pages, int flags, int fd);
struct region place_hugetlb(long count);
struct region place_file(int node, long pages);
struct region place_pinned(int node, long pages);
void unmap(struct region region);
void age_pages(char *start, long size);
bool reclaim_huge_page(void);
void touch(struct region region);
void peek(struct region region);
bool thp_moves_whole(void);
bool hugetlb_moves(void);
long move_to(struct region region, int node);
long pages_on(struct region region, int node);
int node_of(const char *address);
void flush_to_lru(void);
void await_marks(long pages);
void restart_scans(void);
void pull_to(struct region region, int node);

void hold_faults(struct held *held, int count);
void end_faults(struct held *held);
void release_faults(struct held *held);
void migrate_through_gup(long pages);
void churn_processes(long count, bool migrate);
bool child_succeeded(pid_t pid);

#endif
