/* SPDX-License-Identifier: GPL-2.0 */
/* Getting at the module: loading it, holding its probes on, and reading its files. */
#ifndef NC_COLLECT_MODULE_H
#define NC_COLLECT_MODULE_H

#include "model/snapshot.h"

#define PATH_DEBUGFS "/sys/kernel/debug"
#define PATH_PROBES "/sys/module/numacost/parameters/probes"

/* Follows the module from one snapshot to the next. All zeroes means "since its load". */
struct sampler {
	struct snapshot last;
	struct snapshot window;
};

bool module_is_loaded(void);
const char *module_file(void);
const char *module_load(void);
void module_hold(const char *groups);
void module_release(void);
void module_use(const char *groups);
const struct snapshot *sampler_next(struct sampler *sampler);
void sampler_free(struct sampler *sampler);

#endif
