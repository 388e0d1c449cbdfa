// SPDX-License-Identifier: GPL-2.0
/* Times loads from a buffer: their latency on one CPU, and the bandwidth of all a node's CPUs. */
#include <pthread.h>
#include <sched.h>

#include "nodes/nodes.h"

/* Latency is the median of slices, which are too short for most to meet an interrupt. */
#define SLICE_NS 100000
#define TRIAL_LOADS 256
#define MIN_SLICES 31
#define MAX_SLICES 65536
#define LINE_BYTES 64
#define CHUNK_BYTES (256 * 1024)

struct worker {
	pthread_t thread;
	const struct buffer *buffer;
	u64 budget_ns;
	int cpu, err;
	u64 from, to;		/* its part of the buffer, in bytes */
	u64 start_ns, end_ns, bytes;
};

static int ascending(const void *a, const void *b)
{
	return COMPARE(*(const u64 *)a, *(const u64 *)b);
}

/* Times @loads that each depend on the one before. It resumes the cycle, to meet cold lines. */
static u64 chase_links(const struct buffer *buffer, u64 loads)
{
	static u64 last;
	const struct link *links = buffer->links;
	u64 link = last % (buffer->bytes / sizeof(*links)), start_ns = now_ns();

	while (loads--)
		link = __atomic_load_n(&links[link].next, __ATOMIC_RELAXED);
	last = link;
	return now_ns() - start_ns;
}

static void measure_latency(struct node_cost_row *cost, const struct buffer *buffer, u64 budget_ns)
{
	static u64 slices[MAX_SLICES];
	u64 end_ns = now_ns() + budget_ns, trial_ns = ~0ULL, loads;
	size_t count = 0;

	for (int i = 0; i < 3; i++) {
		u64 ns = chase_links(buffer, TRIAL_LOADS);

		trial_ns = MIN(trial_ns, MAX(ns, TRIAL_LOADS));
	}
	loads = SLICE_NS * (u64)TRIAL_LOADS / trial_ns + 1;
	while (count < MIN_SLICES || (now_ns() < end_ns && count < MAX_SLICES))
		slices[count++] = chase_links(buffer, loads);
	qsort(slices, count, sizeof(*slices), ascending);
	cost->latency_ns = (slices[count / 2] + loads / 2) / loads;
	cost->spread_ns = (slices[count * 3 / 4] - slices[count / 4]) / loads + 1;
}

/* Reads its part of the buffer over and over. Loading one word of a line fetches all of it. */
static void *stream(void *data)
{
	struct worker *worker = data;
	const char *start = (const char *)worker->buffer->links;
	u64 at = worker->from;

	worker->err = run_on_cpu(worker->cpu);
	worker->start_ns = now_ns();
	do {
		const char *line = start + at, *end = line + CHUNK_BYTES;

		for (; line < end; line += LINE_BYTES)
			__atomic_load_n((const u64 *)line, __ATOMIC_RELAXED);
		at = at + CHUNK_BYTES < worker->to ? at + CHUNK_BYTES : worker->from;
		worker->bytes += CHUNK_BYTES;
		worker->end_ns = now_ns();
	} while (worker->end_ns - worker->start_ns < worker->budget_ns);
	return NULL;
}

/* Moves the calling thread, and returns 0 or an errno. */
int run_on_cpu(int cpu)
{
	cpu_set_t set[MAX_CPUS / CPU_SETSIZE] = {};

	CPU_SET_S(cpu, sizeof(set), set);
	return sched_setaffinity(0, sizeof(set), set) ? errno : 0;
}

static int measure_bandwidth(struct node_cost_row *cost, const struct buffer *buffer,
			     const struct usable_node *from, u64 budget_ns)
{
	u64 chunks = buffer->bytes / CHUNK_BYTES, first_ns = ~0ULL, last_ns = 0, bytes = 0;
	size_t count = MIN(from->nr_cpus, chunks), started = 0;
	struct worker *workers __free = must(calloc(count, sizeof(*workers)));
	int err = 0;

	for (; started < count && !err; started += !err) {
		workers[started] = (struct worker) {
			.buffer = buffer, .budget_ns = budget_ns, .cpu = from->cpus[started],
			.from = chunks * started / count * CHUNK_BYTES,
			.to = chunks * (started + 1) / count * CHUNK_BYTES,
		};
		err = pthread_create(&workers[started].thread, NULL, stream, &workers[started]);
	}
	for_each(worker, workers, started) {
		pthread_join(worker->thread, NULL);
		first_ns = MIN(first_ns, worker->start_ns);
		last_ns = MAX(last_ns, worker->end_ns);
		bytes += worker->bytes;
		err = err ?: worker->err;
	}
	cost->bytes_per_s = (u64)((double)bytes * NS_PER_S / MAX(last_ns - first_ns, 1));
	return err;
}

/* Fills in the figures of @cost, in about @budget_ns. A node's last CPU takes fewest interrupts. */
struct error *time_loads(struct node_cost_row *cost, const struct buffer *buffer,
			 const struct usable_node *from, u64 budget_ns)
{
	int err = run_on_cpu(from->cpus[from->nr_cpus - 1]);

	if (!err) {
		measure_latency(cost, buffer, budget_ns / 2);
		err = measure_bandwidth(cost, buffer, from, budget_ns / 2);
	}
	return err ? error_new("cannot run on the CPUs of node %lld: %s", cost->cpu_node,
			       strerror(err)) : NULL;
}
