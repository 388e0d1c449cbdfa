// SPDX-License-Identifier: GPL-2.0
/* Faults of a known kind, or in a known mapping, and ones that wait for memory. */
#include <fcntl.h>
#include <linux/kvm.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "held.h"
#include "scenario.h"

/* Touches 61 MiB for the first time. */
SCENARIO_WITH_FIGURES(fresh)
{
	touch(map_pages(61 * MIB / page_size, false));
}

/* Fills the page cache with 97 MiB. */
SCENARIO_WITH_FIGURES(cache)
{
	open_pressure_account();
	peek(map_hole(97 * MIB));
}

/* Takes up to 16 MiB, and stops once it has slept for a second. */
SCENARIO_WITH_FIGURES(grow)
{
	struct region region;
	struct clocks start, now;

	open_pressure_account();
	region = map_pages(16 * MIB / page_size, false);
	start = clocks_now();
	for (long i = 0; i < region.pages; i += 16) {
		touch((struct region) { region.start + i * page_size, 16 });
		now = clocks_now();
		if (now.wall_ns - now.cpu_ns - now.queued_ns >
		    start.wall_ns - start.cpu_ns - start.queued_ns + 1000 * MS)
			break;
	}
	write_clocks(start);
}

/* Reads 211 pages from storage, one by one. */
SCENARIO_WITH_FIGURES(storage)
{
	struct region region = place_file(nodes[0], 211);
	long long majors;
	struct clocks start;

	madvise(region.start, region.pages * page_size, MADV_RANDOM);
	madvise(region.start, region.pages * page_size, MADV_DONTNEED);
	flush_to_lru();
	poke("/proc/sys/vm/drop_caches", "1");
	majors = vmstat("pgmajfault");
	start = clocks_now();
	peek(region);
	write_clocks(start);
	write_figure("majors", vmstat("pgmajfault") - majors);
}

/* Stops, for its 307 pages to be swapped out, and takes them back. */
SCENARIO_WITH_FIGURES(swap)
{
	struct region region = place_pages(nodes[0], 307, false);

	deactivate(region);
	raise(SIGSTOP);
	peek(region);
	raise(SIGSTOP);
}

/* Copies 503 pages on write, in a process whose page tables KVM mirrors. */
SCENARIO_WITH_FIGURES(mirrored)
{
	struct region region = place_pages(nodes[0], 503, false);
	struct kvm_userspace_memory_region slot = {
		.memory_size = region.pages * page_size, .userspace_addr = (long)region.start,
	};
	pid_t child = start_child("sharer", stay_idle);

	if (!control &&
	    ioctl(ioctl(open("/dev/kvm", O_RDWR), KVM_CREATE_VM, 0), KVM_SET_USER_MEMORY_REGION, &slot))
		fatal("/dev/kvm");
	touch(region);
	end_child(child);
}

/* One fault in each kind of mapping, at an address that it writes down. */
SCENARIO_WITH_FIGURES(places)
{
	struct region heap = { sbrk(4 * page_size) + 2 * page_size, 1 };
	struct region stack = { (char *)alloca(64 * page_size) + page_size, 1 };
	struct region anonymous = place_pages(nodes[0], 1, false);
	struct region shared = place_mapping(nodes[0], 1, MAP_SHARED | MAP_ANONYMOUS, -1);
	int fd = open("a \033file", O_CREAT | O_RDWR, 0600);

	if (ftruncate(fd, page_size))
		fatal("ftruncate");
	touch(heap);
	touch(stack);
	write_figure("file", (long)place_mapping(nodes[0], 1, MAP_SHARED, fd).start);
	write_figure("heap", (long)heap.start);
	write_figure("stack", (long)stack.start);
	write_figure("anonymous", (long)anonymous.start);
	write_figure("shared", (long)shared.start);
}

/* The pool must have a page of 2 MiB. */
SCENARIO_WITH_FIGURES(shared_hugetlb)
{
	int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_HUGETLB | 21 << MAP_HUGE_SHIFT;

	write_figure("start", (long)place_mapping(nodes[0], 2 * MIB / page_size, flags, -1).start);
}

/* NUMBER faults, for WORD ms or until SIGUSR1. It prints a time at which all were held. */
SCENARIO(hold)
{
	long ms = word ? atol(word) : 0;
	struct held held;
	sigset_t release;

	sigemptyset(&release);
	sigaddset(&release, SIGUSR1);
	sigprocmask(SIG_BLOCK, &release, NULL);
	hold_faults(&held, number);
	announce("holding");
	sigtimedwait(&release, NULL, &(struct timespec) { ms / 1000, ms % 1000 * MS });
	printf("held at %lld\n", now_ns());
	release_faults(&held);
}

static void *exec_again(void *unused)
{
	touch(map_pages(1, false));
	execl("/proc/self/exe", "workload", "exec_and_hang", "again", NULL);
	fatal("exec");
}

/* Another thread than the first calls exec, and then hangs in a fault. */
SCENARIO(exec_and_hang)
{
	struct held held;

	if (!has_word("again"))
		run_in_thread(exec_again, NULL);
	hold_faults(&held, 1);
	announce("holding");
	touch(held.region);
}

/* So many idle threads, until it is killed. */
SCENARIO(crowd)
{
	add_idle_crowd(number);
	announce("idle");
	stay_idle(NULL);
}

/* The kernel faults on an address that it is given. */
SCENARIO(efault)
{
	if (!access((char *)page_size, F_OK))
		give_up("expected EFAULT");
}
