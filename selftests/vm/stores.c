// SPDX-License-Identifier: GPL-2.0
/*
 * A QEMU TCG plugin that counts the stores and atomics of one piece of an arm64 kernel,
 * and those of them that go to a cache line which another CPU wrote last. What that code
 * calls, such as a lock's function, counts as its own. The argument is the file of stores.h.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plugin.h"
#include "../workloads/lib/stores.h"

/* Addresses as QEMU 7.2 gives them are up to twice the size of memory. */
#define MAX_LINES ((64ULL << 30) >> LINE_SHIFT)

int qemu_plugin_version = 1;

static struct stores_file *file;
static uint16_t *writers;	/* each line's last CPU, plus one */

static struct {
	bool inside, calling;
} __attribute__((__aligned__(64))) cpus[MAX_CPUS];

/* How a block ends goes in the low bits of its address. A veneer ends in a jump. */
enum ending { OTHER, CALL, JUMP, ENDINGS };

static enum ending ending_of(uint32_t code)
{
	if ((code & 0xfc000000) == 0x94000000 || (code & 0xfffffc1f) == 0xd63f0000)
		return CALL;
	return (code & 0xfffffc1f) == 0xd61f0000 ? JUMP : OTHER;
}

static void on_run(unsigned int cpu, void *data)
{
	uint64_t block = (uint64_t)data;

	cpus[cpu].inside = block - file->code.start < file->code.size;
	if (cpus[cpu].inside && (block & ENDINGS) != JUMP)
		cpus[cpu].calling = (block & ENDINGS) == CALL;
}

static void on_store(unsigned int cpu, uint32_t info, uint64_t address, void *data)
{
	uint64_t line;
	uint16_t last;

	if (!file->code.size || !qemu_plugin_mem_is_store(info) || !line_of(info, address, &line))
		return;
	last = __atomic_exchange_n(&writers[line % MAX_LINES], cpu + 1, __ATOMIC_RELAXED);
	if (!cpus[cpu].inside && !cpus[cpu].calling)
		return;
	__atomic_add_fetch(&file->counts.all, 1, __ATOMIC_RELAXED);
	__atomic_add_fetch(&file->counts.shared, last && last != cpu + 1, __ATOMIC_RELAXED);
}

static void on_block(uint64_t id, struct qemu_plugin_tb *block)
{
	uint64_t address = qemu_plugin_tb_vaddr(block);
	size_t count = qemu_plugin_tb_n_insns(block);
	uint32_t last;

	if (!is_kernel(block))
		return;
	memcpy(&last, qemu_plugin_insn_data(qemu_plugin_tb_get_insn(block, count - 1)), sizeof(last));
	qemu_plugin_register_vcpu_tb_exec_cb(block, on_run, CALLBACK_NEEDS_NO_REGISTERS,
					     (void *)(address | ending_of(last)));
	on_each_access(block, on_store);
}

int qemu_plugin_install(uint64_t id, const void *machine, int argc, char **argv)
{
	const char *path = argc == 1 && !strncmp(argv[0], "counts=", 7) ? argv[0] + 7 : "";

	file = share_file(path, sizeof(*file));
	writers = calloc(MAX_LINES, sizeof(*writers));
	if (!file || !writers) {
		fprintf(stderr, "stores: cannot keep the counts in '%s': %m\n", path);
		return -1;
	}
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_block);
	return 0;
}
