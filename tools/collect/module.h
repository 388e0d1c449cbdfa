/* SPDX-License-Identifier: GPL-2.0 */
/* Finds, loads and unloads numacost.ko. */
#ifndef NC_COLLECT_MODULE_H
#define NC_COLLECT_MODULE_H

#include "base/error.h"

__must_check struct error *module_find(char **path);
__must_check struct error *module_load(char **obstacle);
__must_check struct error *module_use(const char *groups);

#endif
