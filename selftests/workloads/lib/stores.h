/* SPDX-License-Identifier: GPL-2.0 */
/* The file that the plugin vm/stores.c shares with its guest, which sees it as a disk. */
#ifndef NC_LIB_STORES_H
#define NC_LIB_STORES_H

#include <stdint.h>

#define STORES_DISK "/run/control/stores"

struct stores_counts {
	uint64_t all, shared;
};

/* Each side writes a block of its own. */
struct stores_file {
	struct {
		uint64_t start, size;	/* of the code whose stores count; the guest says */
	} __attribute__((__aligned__(4096))) code;
	struct stores_counts counts;
};

void watch_stores(const char *module);
struct stores_counts count_stores(void);

#endif
