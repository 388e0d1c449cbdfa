/* SPDX-License-Identifier: GPL-2.0 */
/* Finds, loads and unloads numacost.ko. */
#ifndef NC_COLLECT_MODULE_H
#define NC_COLLECT_MODULE_H

#include "core/base/error.h"

__must_check struct error *module_find(char **path);
bool module_is_transient(void);
__must_check struct error *module_try(const char *groups, char **obstacle);
__must_check struct error *module_use(const char *groups);

#endif
