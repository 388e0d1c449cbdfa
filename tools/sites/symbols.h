/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of a program or library, by their offsets in its file. */
#ifndef NC_SITES_SYMBOLS_H
#define NC_SITES_SYMBOLS_H

#include "core/base/util.h"

/* It keeps no file open, so a container's file system can go. All zeroes is an empty one. */
struct symbols {
	struct symbol {
		u64 offset, size;
		char *name;
	} *items;		/* the last in the file first */
	size_t count;
};

void symbols_load(struct symbols *symbols, int fd, const char *root);
struct phrase symbols_find(const struct symbols *symbols, u64 offset);
void symbols_free(struct symbols *symbols);
int open_regular(const char *path, struct stat *status);

#endif
