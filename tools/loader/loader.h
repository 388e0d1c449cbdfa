/* SPDX-License-Identifier: GPL-2.0 */
/* Finds, loads and unloads numacost.ko. Without this subject, the user loads it. */
#ifndef NC_LOADER_LOADER_H
#define NC_LOADER_LOADER_H

#include "core/base/util.h"

bool module_is_installed(void);
__must_check struct error *module_try(const char *groups, char **obstacle);
__must_check struct error *module_hold(const char *groups);

void startup_step(const char *step);
void startup_end(bool measuring);

#endif
