/* SPDX-License-Identifier: GPL-2.0 */
/* Finds, loads and unloads numacost.ko. Without this subject, the user loads it. */
#ifndef NC_LOADER_LOADER_H
#define NC_LOADER_LOADER_H

#include "core/base/util.h"

__must_check struct error *module_find(char **path);
__must_check struct error *module_try(const char *groups, char **obstacle);

/*
 * kmod.c does these as modprobe would. A static reader has static.c in its place, as there is
 * no static libkmod.
 */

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
