/* SPDX-License-Identifier: GPL-2.0 */
/* The loaded module: holding its probes on, and reading its files. */
#ifndef NC_COLLECT_DEBUGFS_H
#define NC_COLLECT_DEBUGFS_H

#include "core/model/snapshot.h"

/* Follows the module from one snapshot to the next. All zeroes means "since its load". */
struct sampler {
	struct snapshot last;
	struct snapshot window;
};

__must_check struct error *probes_hold(const char *groups);
__must_check struct error *module_use(const char *groups);
struct error *check_release(void);
bool module_is_transient(void);
void probes_release(void);
struct phrase probes_now(void);
__must_check struct error *sampler_start(struct sampler *sampler);
__must_check struct error *sampler_next(struct sampler *sampler);
void sampler_free(struct sampler *sampler);

#endif
