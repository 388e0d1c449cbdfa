/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What our plugins for QEMU share. Debian ships no header for them, so this begins with
 * what we use of version 1 of the interface.
 */
#ifndef NC_VM_PLUGIN_H
#define NC_VM_PLUGIN_H

#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

struct qemu_plugin_tb;
struct qemu_plugin_insn;
struct qemu_plugin_hwaddr;
enum { CALLBACK_NEEDS_NO_REGISTERS = 0, LOADS_AND_STORES = 3 };

typedef void on_block_t(uint64_t id, struct qemu_plugin_tb *block);
typedef void on_run_t(unsigned int cpu, void *data);
typedef void on_access_t(unsigned int cpu, uint32_t info, uint64_t address, void *data);

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, on_block_t *callback);
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *block, on_run_t *callback,
					  int flags, void *data);
uint64_t qemu_plugin_tb_vaddr(const struct qemu_plugin_tb *block);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *block);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *block, size_t index);
const void *qemu_plugin_insn_data(const struct qemu_plugin_insn *insn);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_plugin_insn *insn, on_access_t *callback,
				      int flags, int accesses, void *data);
bool qemu_plugin_mem_is_store(uint32_t info);
struct qemu_plugin_hwaddr *qemu_plugin_get_hwaddr(uint32_t info, uint64_t address);
bool qemu_plugin_hwaddr_is_io(const struct qemu_plugin_hwaddr *place);
uint64_t qemu_plugin_hwaddr_phys_addr(const struct qemu_plugin_hwaddr *place);

#define LINE_SHIFT 6
#define MAX_CPUS 512

/* On arm64 and on x86, the kernel's code is in the upper half. */
static inline bool is_kernel(const struct qemu_plugin_tb *block)
{
	return qemu_plugin_tb_vaddr(block) >> 63;
}

static inline void on_each_access(struct qemu_plugin_tb *block, on_access_t *callback)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
		qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(block, i), callback,
						 CALLBACK_NEEDS_NO_REGISTERS, LOADS_AND_STORES, NULL);
}

/* The number of an access's cache line. False if it went to a device. */
static inline bool line_of(uint32_t info, uint64_t address, uint64_t *line)
{
	struct qemu_plugin_hwaddr *place = qemu_plugin_get_hwaddr(info, address);

	if (!place || qemu_plugin_hwaddr_is_io(place))
		return false;
	*line = qemu_plugin_hwaddr_phys_addr(place) >> LINE_SHIFT;
	return true;
}

/* The guest has the file as a disk, and so sees its counts while it runs. NULL on failure. */
static inline void *share_file(const char *path, size_t size)
{
	int fd = open(path, O_RDWR | O_CREAT | O_TRUNC, 0644);
	void *shared;

	if (fd < 0 || ftruncate(fd, size))
		return NULL;
	shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	return shared == MAP_FAILED ? NULL : shared;
}

#endif
