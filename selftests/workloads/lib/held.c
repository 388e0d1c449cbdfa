// SPDX-License-Identifier: GPL-2.0
/* Holds threads in page faults through userfaultfd, for as long as a test wants. */
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "held.h"

#define STACK_SIZE (256L << 10)

static sem_t touched, may_exit;

static void *touch_one(void *address)
{
	/* tracing.sh expects a stack that ends in this function. */
	__atomic_store_n((char *)address, 1, __ATOMIC_RELAXED);
	sem_post(&touched);
	sem_wait(&may_exit);
	return NULL;
}

/* Returns once all are in their faults. */
void hold_faults(struct held *held, int count)
{
	struct uffdio_register range = { .mode = UFFDIO_REGISTER_MODE_MISSING };
	struct uffdio_api api = { .api = UFFD_API };
	pthread_attr_t small;
	struct uffd_msg fault;

	sem_init(&touched, 0, 0);
	sem_init(&may_exit, 0, 0);
	/* One use of each call now, so that no thread faults on its code later. */
	sem_post(&touched);
	sem_wait(&touched);
	held->region = map_pages(count, false);
	held->threads = calloc(count, sizeof(pthread_t));
	held->uffd = syscall(SYS_userfaultfd, O_CLOEXEC);
	range.range =
		(struct uffdio_range) { (unsigned long)held->region.start, count * page_size };
	if (ioctl(held->uffd, UFFDIO_API, &api) || ioctl(held->uffd, UFFDIO_REGISTER, &range))
		fatal("userfaultfd");
	pthread_attr_init(&small);
	/* One mapping for all: each change to one is a TLB flush, which is slow in an emulator. */
	held->stacks = map_pages(count * STACK_SIZE / page_size, false);
	for (int i = 0; i < count; i++) {
		pthread_attr_setstack(&small, held->stacks.start + i * STACK_SIZE, STACK_SIZE);
		if (pthread_create(&held->threads[i], &small, touch_one,
				   held->region.start + i * page_size))
			fatal("pthread_create");
	}
	for (int i = 0; i < count; i++)
		if (read(held->uffd, &fault, sizeof(fault)) != sizeof(fault))
			fatal("reading userfaultfd");
}

/* Returns once all faults have ended. The threads stay, and take no others. */
void end_faults(struct held *held)
{
	close(held->uffd);
	held->uffd = -1;
	for (int i = 0; i < held->region.pages; i++)
		sem_wait(&touched);
}

void release_faults(struct held *held)
{
	if (held->uffd >= 0)
		end_faults(held);
	for (int i = 0; i < held->region.pages; i++)
		sem_post(&may_exit);
	for (int i = 0; i < held->region.pages; i++)
		pthread_join(held->threads[i], NULL);
	free(held->threads);
	unmap(held->stacks);
	unmap(held->region);
}
