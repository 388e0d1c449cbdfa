// SPDX-License-Identifier: GPL-2.0
/*
 * A virtual machine at its smallest: vmm PAGES STEP... Its guest makes passes: it writes
 * to each page, and then reports its own clock through MMIO. The steps stage what happens
 * to that memory. The VMM leaves its own figures in the file "own".
 */
#include <linux/perf_event.h>
#include <numaif.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "balancer.h"
#include "figures.h"
#include "tasks.h"
#include "vcpu.h"

#define BASELINE_NS (100 * MS)
#define TRIAL_NS (600 * MS)

static struct region memory;
static struct vcpu vcpu;
static int node, aborts, own_policy;
static long long passes, elapsed_ns;
static long last_sleeps;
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

static long long read_aborts(void)
{
	long long count;

	if (!aborts || read(aborts, &count, sizeof(count)) != sizeof(count))
		give_up("KVM's faults are not being counted; begin with the step count_aborts");
	return count;
}

static void pass(void)
{
	if (!vcpu.run)
		vcpu_create(&vcpu, memory);
	last_sleeps = -count_sleeps();
	elapsed_ns += vcpu_pass(&vcpu);
	last_sleeps += count_sleeps();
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

static void file(void)
{
	memory = place_file(nodes[0], memory.pages);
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
	elapsed_ns = passes = 0;
}

static void opt_in(void)
{
	restart_scans();
	opt_out_of_balancing(false);
}

/* Passes, with the balancer free to act, until @is_done; and one more, to mend its last scan. */
static void run_until(bool (*is_done)(void), const char *what)
{
	long long deadline = now_ns() + PATIENCE_NS;

	opt_in();
	do {
		if (now_ns() > deadline)
			give_up("the balancer never %s", what);
		run_for(20 * MS);
	} while (!is_done());
	opt_out_of_balancing(true);
	pass();
}

static bool has_arrived(void)
{
	return pages_on(memory, nodes[node % nr_nodes]) == memory.pages;
}

static void pull(void)
{
	run_until(has_arrived, "brought the pages over");
}

static bool has_faulted_again(void)
{
	return read_aborts() - passes >= 2 * memory.pages;
}

static void unmapped(void)
{
	run_until(has_faulted_again, "unmapped the guest's memory");
}

/* The VMM's memory policy keeps the scanner away. */
static void bound(void)
{
	run_for(TRIAL_NS);
}

static void balance(void)
{
	opt_in();
	run_for(TRIAL_NS);
	opt_out_of_balancing(true);
	pass();
}

/* Until it is killed, under the memory policy that it was started with. */
static void serve(void)
{
	if (!own_policy)
		opt_in();
	for (;;)
		pass();
}

/* The VMM is scanned, and the guest does not run. */
static void idle(void)
{
	opt_in();
	spin_ms(TRIAL_NS / MS);
}

/* Reclaim must be able to get at all its pages meanwhile. */
static void stop(void)
{
	deactivate(memory);
	raise(SIGSTOP);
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
	run_in_thread(run_vcpu_thread, NULL);
	exit(0);
}

static const struct step {
	const char *name;
	void (*take)(void);
} steps[] = {
	{ "count_aborts", count_aborts }, { "huge", huge }, { "file", file },
	{ "prefault", prefault }, { "thread", thread }, { "stop", stop }, { "next_node", next_node },
	{ "pass", pass }, { "baseline", baseline }, { "pull", pull }, { "unmapped", unmapped },
	{ "bound", bound }, { "balance", balance }, { "idle", idle }, { "move", move },
	{ "protect", protect }, { "log_writes", log_writes }, { "serve", serve }, {}
};

static void take_steps(void)
{
	const struct step *step;

	while (*next_step) {
		for (step = steps; step->name && strcmp(step->name, *next_step);)
			step++;
		if (!step->name)
			give_up("there is no step '%s'", *next_step);
		next_step++;
		step->take();
	}
	write_figure("pid", getpid());
	write_figure("tid", syscall(SYS_gettid));
	write_figure("passes", passes);
	write_figure("sleeps_in_last_pass", last_sleeps);
	write_figure("arrived", pages_on(memory, nodes[node % nr_nodes]));
	if (usual_ns)
		write_figure("lost_ns", elapsed_ns - passes * usual_ns);
	if (aborts)
		write_figure("aborts", read_aborts());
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
	if (get_mempolicy(&own_policy, NULL, 0, NULL, 0))
		fatal("get_mempolicy");
	if (!own_policy)
		opt_out_of_balancing(true);
	run_on(nodes[0]);
	memory = map_pages(atol(argv[1]), false);
	next_step = argv + 2;
	take_steps();
	return 0;
}
