// SPDX-License-Identifier: GPL-2.0
/*
 * Stops a migration in mid-flight. A kprobe in the mover, after the copy, wakes a
 * real-time reader on the same CPU. Even a kernel without preemption then yields
 * before it maps the folio again, at the cond_resched() in rmap_walk().
 */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tasks.h"
#include "waits.h"

#define KPROBE_TYPE "/sys/bus/event_source/devices/kprobe/type"
#define TRACING "/sys/kernel/tracing/"
#define EVENT_ID TRACING "events/numacost_test/copied/id"

enum { HOLDER_PRIORITY = 2, READER_PRIORITY, QUEUE_PRIORITY };

struct stage {
	struct region folio;
	int moves;
	long hold_ms;
	struct pollfd copied;
	sem_t ready, reading;
};

/* Of another process, whose threads fault just before the reader. */
static struct queue {
	struct region page;
	sem_t ready, go;
} *queue;

/* Before 4.17 perf cannot make a kprobe of its own. This one stays defined, and is off when unused. */
static bool define_in_tracefs(struct perf_event_attr *attr, const char *function)
{
	int events = open(TRACING "kprobe_events", O_WRONLY | O_APPEND);

	if (!exists(EVENT_ID))
		dprintf(events, "p:numacost_test/copied %s\n", function);
	close(events);
	if (!exists(EVENT_ID))
		return false;
	attr->type = PERF_TYPE_TRACEPOINT;
	attr->config = atoi(slurp(EVENT_ID));
	return true;
}

static int probe_own_calls(const char *function)
{
	struct perf_event_attr attr = { .size = sizeof(attr), .sample_period = 1, .wakeup_events = 1 };

	if (exists(KPROBE_TYPE)) {
		attr.type = atoi(slurp(KPROBE_TYPE));
		attr.kprobe_func = (unsigned long)function;
	} else if (!define_in_tracefs(&attr, function)) {
		return -1;
	}
	return syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static void *read_in_flight(void *data)
{
	struct stage *stage = data;

	/* One use of each call now: to sleep in a fault on its code would let the mover pass. */
	poll(&stage->copied, 1, 0);
	peek((struct region) { stage->folio.start, 1 });
	sem_post(&stage->ready);
	for (int i = 0; i < stage->moves; i++) {
		if (poll(&stage->copied, 1, PATIENCE_NS / MS) != 1)
			give_up("expected %d migrations to stop, saw %d", stage->moves, i);
		for (int nth = 0; queue && nth < QUEUE; nth++)
			sem_post(&queue->go);
		sem_post(&stage->reading);
		peek((struct region) { stage->folio.start, 1 });
	}
	return NULL;
}

/* It gets the CPU once the reader is asleep in its fault, and keeps the mover from it. */
static void *hold_mover(void *data)
{
	struct stage *stage = data;

	sem_post(&stage->ready);
	for (int i = 0; i < stage->moves; i++) {
		sem_wait(&stage->reading);
		spin_ms(stage->hold_ms);
	}
	return NULL;
}

static pthread_t start_real_time(void *(*run)(void *), struct stage *stage, int priority)
{
	pthread_attr_t attr;
	pthread_t thread;

	pthread_attr_init(&attr);
	pthread_attr_setinheritsched(&attr, PTHREAD_EXPLICIT_SCHED);
	pthread_attr_setschedpolicy(&attr, SCHED_FIFO);
	pthread_attr_setschedparam(&attr, &(struct sched_param) { priority });
	if (pthread_create(&thread, &attr, run, stage))
		give_up("cannot start a real-time thread");
	sem_wait(&stage->ready);
	return thread;
}

/*
 * Moves one folio to and fro between the last two nodes. Another thread takes a fault
 * in each move, and waits there for @hold_ms. The caller stays on one CPU.
 */
void move_under_reader(struct region folio, int moves, long hold_ms)
{
	struct stage stage = { folio, moves, hold_ms, .copied.events = POLLIN };
	pthread_t reader, holder;
	void *ring;

	run_on(nodes[0]);
	confine(0, sched_getcpu(), -1);
	stage.copied.fd = probe_own_calls("folio_migrate_flags");
	if (stage.copied.fd < 0)
		stage.copied.fd = probe_own_calls("migrate_page_states");
	if (stage.copied.fd < 0)
		stage.copied.fd = probe_own_calls("migrate_page_copy");
	if (stage.copied.fd < 0)
		fatal("a kprobe in the migration");
	/* Only an event with a ring wakes anyone. A read-only ring never fills. */
	ring = mmap(NULL, 2 * page_size, PROT_READ, MAP_SHARED, stage.copied.fd, 0);
	if (ring == MAP_FAILED)
		fatal("mmap");
	sem_init(&stage.ready, 0, 0);
	sem_init(&stage.reading, 0, 0);
	holder = start_real_time(hold_mover, &stage, HOLDER_PRIORITY);
	reader = start_real_time(read_in_flight, &stage, READER_PRIORITY);

	for (int i = 0; i < moves; i++) {
		int node = nodes[nr_nodes - 1 - (node_of(folio.start) == nodes[nr_nodes - 1])];

		/* Its first page stands for the folio. */
		if (!move_to((struct region) { folio.start, 1 }, node))
			give_up("expected the folio on node %d, saw it on %d", node,
				node_of(folio.start));
	}
	pthread_join(reader, NULL);
	pthread_join(holder, NULL);
	munmap(ring, 2 * page_size);
	close(stage.copied.fd);
}

/* The first look takes the faults on its code. */
static void *join_queue(void *stage)
{
	sem_post(&((struct stage *)stage)->ready);
	peek(queue->page);
	madvise(queue->page.start, page_size, MADV_DONTNEED);
	sem_post(&queue->ready);
	sem_wait(&queue->go);
	peek(queue->page);
	return NULL;
}

/* As that, once, for a shared @page and a process that waits for its lock. Returns that process. */
pid_t move_under_queue(struct region page, long hold_ms)
{
	struct stage stage = {};
	pid_t pid;

	queue = (void *)place_mapping(nodes[0], 1, MAP_SHARED | MAP_ANONYMOUS, -1).start;
	queue->page = page;
	sem_init(&queue->go, 1, 0);
	sem_init(&queue->ready, 1, 0);
	confine(0, sched_getcpu(), -1);
	pid = fork();
	if (!pid) {
		pthread_t threads[QUEUE];

		sem_init(&stage.ready, 0, 0);
		for (int i = 0; i < QUEUE; i++)
			threads[i] = start_real_time(join_queue, &stage, QUEUE_PRIORITY);
		for (int i = 0; i < QUEUE; i++)
			pthread_join(threads[i], NULL);
		_exit(0);
	}
	for (int i = 0; i < QUEUE; i++)
		sem_wait(&queue->ready);
	move_under_reader(page, 1, hold_ms);
	child_succeeded(pid);
	return pid;
}
