// SPDX-License-Identifier: GPL-2.0
/*
 * A QEMU TCG plugin that makes remote memory slower. Each CPU gets a direct-mapped
 * cache for its user-mode loads and stores, and spins when it misses on another node.
 *
 * Arguments: ns=PENALTY, counts=FILE, and node=CPUS:MiB for each node, in order. FILE
 * gets 64 bytes for each CPU, which begin with its local and its remote misses.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "plugin.h"

#define CACHE_LINES ((1 << 20) >> LINE_SHIFT)
#define MAX_NODES 256

int qemu_plugin_version = 1;

static struct counts {
	uint64_t local, remote;
} __attribute__((__aligned__(64))) *counts;

static struct cpu {
	int node;
	uint64_t lines[CACHE_LINES];	/* each one's number, plus one */
} cpus[MAX_CPUS];

static uint64_t node_ends[MAX_NODES], penalty_ns;
static int nr_nodes, nr_cpus;

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static int node_of(uint64_t address)
{
	int node = 0;

	while (node < nr_nodes - 1 && address >= node_ends[node])
		node++;
	return node;
}

static void on_access(unsigned int cpu, uint32_t info, uint64_t address, void *data)
{
	uint64_t line, *cached, start_ns;
	bool remote;

	if (!line_of(info, address, &line))
		return;
	cached = &cpus[cpu].lines[line % CACHE_LINES];
	if (*cached == line + 1)
		return;
	*cached = line + 1;
	remote = node_of(line << LINE_SHIFT) != cpus[cpu].node;
	++*(remote ? &counts[cpu].remote : &counts[cpu].local);
	/* A local miss reads the clock too, so that the penalty is all the difference. */
	start_ns = now_ns();
	while (remote && now_ns() - start_ns < penalty_ns)
		;
}

static void on_block(uint64_t id, struct qemu_plugin_tb *block)
{
	if (!is_kernel(block))
		on_each_access(block, on_access);
}

/*
 * QEMU 7.2 gives an address as a node's place in the machine's memory plus its place
 * among all RAM blocks. Both are the sum of the nodes before it, so nodes stand twice
 * as far apart as they are large.
 */
static bool add_node(const char *text)
{
	unsigned int count, mib;

	if (sscanf(text, "%u:%u", &count, &mib) != 2 || nr_nodes == MAX_NODES ||
	    count > (unsigned int)(MAX_CPUS - nr_cpus))
		return false;
	while (count--)
		cpus[nr_cpus++].node = nr_nodes;
	node_ends[nr_nodes] = (nr_nodes ? node_ends[nr_nodes - 1] : 0) + ((uint64_t)mib << 21);
	nr_nodes++;
	return true;
}

int qemu_plugin_install(uint64_t id, const void *machine, int argc, char **argv)
{
	const char *path = "";

	for (int i = 0; i < argc; i++) {
		if (!strncmp(argv[i], "ns=", 3)) {
			penalty_ns = strtoull(argv[i] + 3, NULL, 10);
		} else if (!strncmp(argv[i], "counts=", 7)) {
			path = argv[i] + 7;
		} else if (strncmp(argv[i], "node=", 5) || !add_node(argv[i] + 5)) {
			fprintf(stderr, "remote: bad argument '%s'\n", argv[i]);
			return -1;
		}
	}
	counts = share_file(path, nr_cpus * sizeof(*counts));
	if (!counts) {
		fprintf(stderr, "remote: cannot keep the counts in '%s': %m\n", path);
		return -1;
	}
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_block);
	return 0;
}
