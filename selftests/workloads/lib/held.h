/* SPDX-License-Identifier: GPL-2.0 */
/* Faults that last as long as a test wants. */
#ifndef NC_LIB_HELD_H
#define NC_LIB_HELD_H

#include <pthread.h>

#include "memory.h"

/* Threads that are asleep in a page fault until end_faults() or release_faults(). */
struct held {
	struct region region, stacks;
	pthread_t *threads;
	int uffd;
};

void hold_faults(struct held *held, int count);
void end_faults(struct held *held);
void release_faults(struct held *held);

#endif
