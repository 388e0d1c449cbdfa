// SPDX-License-Identifier: GPL-2.0
/*
 * A virtual machine at its smallest: vmm PAGES STEP... Its guest makes passes: it writes
 * to each page, and then reports its own clock through MMIO. The steps stage what happens
 * to that memory. The VMM leaves its own figures in the file "own".
 */
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clocks.h"
#include "memory.h"
#include "vcpu.h"

#define BASELINE_NS (100 * MS)

static struct region memory;
static struct vcpu vcpu;
static int node, aborts;
static long long passes, elapsed_ns;
static double usual_ns;
static char **next_step;

/* KVM's own count of this thread's stage-2 faults, MMIO among them. */
static void count_aborts(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr),
		.config = atoi(slurp("/sys/kernel/tracing/events/kvm/" ABORT_EVENT "/id")),
	};

	aborts = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	if (aborts < 0)
		fatal(ABORT_EVENT);
}

static void pass(void)
{
	if (!vcpu.run)
		vcpu_create(&vcpu, memory);
	elapsed_ns += vcpu_pass(&vcpu);
	passes++;
}

static void run_for(long long ns)
{
	for (long long until = elapsed_ns + ns; elapsed_ns < until;)
		pass();
}

static void huge(void)
{
	memory = map_pages(memory.pages, true);
}

/* The VMM touches the memory first, as QEMU's prealloc does. */
static void prefault(void)
{
	touch(memory);
}

static void next_node(void)
{
	flush_to_lru();
	run_on(nodes[++node % nr_nodes]);
}

/* What the guest loses is counted from here on. */
static void baseline(void)
{
	long long start_ns = elapsed_ns, start = passes;

	run_for(BASELINE_NS);
	usual_ns = (double)(elapsed_ns - start_ns) / (passes - start);
	tell("baseline_passes", passes);
	elapsed_ns = passes = 0;
}

/* Passes, until the scanner has been over the memory once more, and then one to mend that. */
static void scan(void)
{
	long long deadline = now_ns() + PATIENCE_NS, before = vmstat("numa_pte_updates");

	opt_out_of_balancing(false);
	while (vmstat("numa_pte_updates") - before < memory.pages) {
		if (now_ns() > deadline)
			give_up("the scanner did not mark %ld pages", memory.pages);
		run_for(50 * MS);
	}
	opt_out_of_balancing(true);
	pass();
}

/* Passes, with the balancer free to act, for a time that does not depend on it. */
static void balance(void)
{
	opt_out_of_balancing(false);
	run_for(600 * MS);
	opt_out_of_balancing(true);
	pass();
}

static void move(void)
{
	move_to(memory, nodes[++node % nr_nodes]);
}

/* Tears the guest's mappings down, and leaves the pages alone. */
static void protect(void)
{
	if (mprotect(memory.start, memory.pages * page_size, PROT_READ) ||
	    mprotect(memory.start, memory.pages * page_size, PROT_READ | PROT_WRITE))
		fatal("mprotect");
}

static void page_out(void)
{
	flush_to_lru();
	if (madvise(memory.start, memory.pages * page_size, MADV_PAGEOUT))
		fatal("MADV_PAGEOUT");
}

/* As for a live migration: the next write to each page faults. */
static void log_writes(void)
{
	vcpu_log_writes(&vcpu);
}

static void take_steps(void);

static void *run_vcpu_thread(void *unused)
{
	prctl(PR_SET_NAME, "CPU 0/KVM");
	take_steps();
	return NULL;
}

/* The remaining steps run in a thread of their own, named as by QEMU. */
static void thread(void)
{
	pthread_t id;

	if (pthread_create(&id, NULL, run_vcpu_thread, NULL) || pthread_join(id, NULL))
		fatal("pthread_create");
	exit(0);
}

static const struct step {
	const char *name;
	void (*take)(void);
} steps[] = {
	{ "pass", pass }, { "huge", huge }, { "prefault", prefault }, { "next_node", next_node },
	{ "baseline", baseline }, { "scan", scan }, { "balance", balance }, { "move", move },
	{ "protect", protect }, { "page_out", page_out }, { "log_writes", log_writes },
	{ "thread", thread }, { "count_aborts", count_aborts }, {}
};

static void take_steps(void)
{
	const struct step *step;
	long long count;

	while (*next_step) {
		for (step = steps; step->name && strcmp(step->name, *next_step);)
			step++;
		if (!step->name)
			give_up("there is no step '%s'", *next_step);
		next_step++;
		step->take();
	}
	tell("pid", getpid());
	tell("tid", syscall(SYS_gettid));
	tell("passes", passes);
	tell("arrived", pages_on(memory, nodes[node % nr_nodes]));
	if (usual_ns)
		tell("lost_ns", elapsed_ns - passes * usual_ns);
	if (aborts && read(aborts, &count, sizeof(count)) == sizeof(count))
		tell("aborts", count);
}

int main(int argc, char **argv)
{
	if (argc < 3 || atol(argv[1]) < 1) {
		fputs("usage: vmm PAGES STEP...; the steps are", stderr);
		for (const struct step *step = steps; step->name; step++)
			fprintf(stderr, " %s", step->name);
		fputc('\n', stderr);
		return 2;
	}
	unlink("own");
	opt_out_of_balancing(true);
	run_on(nodes[0]);
	memory = map_pages(atol(argv[1]), false);
	next_step = argv + 2;
	take_steps();
	return 0;
}
