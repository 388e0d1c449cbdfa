/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds, inserts and removes the module. loader_kmod.c does that as modprobe would;
 * a static reader has loader_static.c in its place, as there is no static libkmod.
 */
#ifndef NC_COLLECT_LOADER_H
#define NC_COLLECT_LOADER_H

#include "core/base/error.h"

/* It must have succeeded before an insertion or a removal. */
struct error *loader_open(void);
/* Leaves @path alone if no module is installed. */
struct error *loader_find(char **path);
/* Returns 0 or an errno. */
int loader_insert(const char *path, const char *options);
void loader_remove(void);

/* What to do if none was found. */
extern const char *const loader_remedy;

#endif
