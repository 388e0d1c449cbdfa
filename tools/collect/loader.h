/* SPDX-License-Identifier: GPL-2.0 */
/* Finds, inserts and removes numacost.ko. */
#ifndef NC_COLLECT_LOADER_H
#define NC_COLLECT_LOADER_H

const char *loader_find(void);
int loader_insert(const char *path, const char *options);
void loader_remove(void);

#endif
