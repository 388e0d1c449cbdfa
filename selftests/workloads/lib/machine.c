// SPDX-License-Identifier: GPL-2.0
/* Finds the machine's nodes, reads its clocks and files, and changes its settings for a while. */
#include <fcntl.h>
#include <numa.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"

#define CHUNK 16384

int nodes[MAX_NODES], nr_nodes;
long page_size, thp_size;

/* Shared, as the harness runs each test in a child that may die. */
static struct {
	pid_t owner;
	int count;
	struct {
		char path[128], value[64];
	} items[64];
} *saved;

void fatal(const char *what)
{
	perror(what);
	exit(1);
}

/* For a situation that could not be staged. */
void give_up(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	exit(1);
}

const char *text(const char *format, ...)
{
	static char ring[16][256];
	static unsigned int next;
	char *buffer = ring[next++ % 16];
	va_list args;

	va_start(args, format);
	vsnprintf(buffer, sizeof(ring[0]), format, args);
	va_end(args);
	return buffer;
}

static long long read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000 * MS + now.tv_nsec;
}

long long now_ns(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

void sleep_ms(long ms)
{
	nanosleep(&(struct timespec) { ms / 1000, ms % 1000 * MS }, NULL);
}

static void spin_on(clockid_t clock, long ms)
{
	for (long long until = read_clock(clock) + ms * MS; read_clock(clock) < until;)
		;
}

void spin_ms(long ms)
{
	spin_on(CLOCK_MONOTONIC, ms);
}

/* By the kernel's jiffies, which fall behind while the CPU that counts them stands still. */
void spin_ticks(long ms)
{
	spin_on(CLOCK_MONOTONIC_COARSE, ms);
}

bool exists(const char *path)
{
	return !access(path, F_OK);
}

/* The text lasts until the next call. */
const char *slurp(const char *path)
{
	static char buffer[8 << 20];
	int fd = open(path, O_RDONLY);
	ssize_t got = 0;
	size_t len = 0;

	if (fd < 0)
		fatal(path);
	/* A sysctl file allocates as much as is asked for, so ask for little. */
	while (len + CHUNK < sizeof(buffer) && (got = read(fd, buffer + len, CHUNK)) > 0)
		len += got;
	if (got)
		fatal(path);
	close(fd);
	buffer[len] = '\0';
	return buffer;
}

/* Where /boot has no config, the kernel is taken to be a recent one. */
bool kernel_has(const char *option)
{
	struct utsname name;
	const char *path;

	uname(&name);
	path = text("/boot/config-%s", name.release);
	return !exists(path) || strstr(slurp(path), text("\nCONFIG_%s=y", option));
}

bool poke(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY);
	bool written = fd >= 0 && write(fd, value, strlen(value)) > 0;

	close(fd);
	return written;
}

void set_with_undo(const char *path, const char *value, const char *old)
{
	snprintf(saved->items[saved->count].path, sizeof(saved->items[0].path), "%s", path);
	snprintf(saved->items[saved->count].value, sizeof(saved->items[0].value), "%.*s",
		 (int)strcspn(old, "]\n"), old);
	saved->count++;
	if (!poke(path, value))
		fatal(path);
}

void set(const char *path, const char *value)
{
	const char *old = slurp(path);

	set_with_undo(path, value, strchr(old, '[') ? strchr(old, '[') + 1 : old);
}

void set_fast_scans(void)
{
	const char *prefix = exists(BALANCING "_scan_delay_ms") ? BALANCING "_" :
								  DEBUGFS "sched/numa_balancing/";

	/* Without CONFIG_SCHED_DEBUG there are no such settings, and the tests wait longer. */
	if (!exists(text("%sscan_delay_ms", prefix)))
		return;
	set(text("%sscan_delay_ms", prefix), "10");
	set(text("%sscan_period_min_ms", prefix), "100");
	set(text("%sscan_period_max_ms", prefix), "200");
}

void restore_settings(void)
{
	while (saved->count) {
		saved->count--;
		poke(saved->items[saved->count].path, saved->items[saved->count].value);
	}
}

static void restore_if_owner(void)
{
	if (getpid() == saved->owner)
		restore_settings();
}

static void on_signal(int number)
{
	restore_if_owner();
	signal(number, SIG_DFL);
	raise(number);
}

static void __attribute__((__constructor__)) describe_machine(void)
{
	struct bitmask *cpus = numa_allocate_cpumask();

	page_size = sysconf(_SC_PAGESIZE);
	thp_size = exists(THP) ? atol(slurp(THP "hpage_pmd_size")) : 0;
	for (int node = 0; node <= numa_max_node() && nr_nodes < MAX_NODES; node++)
		if (numa_node_size64(node, NULL) > 0 && !numa_node_to_cpus(node, cpus) &&
		    numa_bitmask_weight(cpus))
			nodes[nr_nodes++] = node;
	numa_free_cpumask(cpus);

	saved = mmap(NULL, sizeof(*saved), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		     0);
	if (saved == MAP_FAILED)
		fatal("mmap");
	saved->owner = getpid();
	atexit(restore_if_owner);
	signal(SIGINT, on_signal);
	signal(SIGTERM, on_signal);
	signal(SIGHUP, on_signal);
}
