/* SPDX-License-Identifier: GPL-2.0 */
/* What a kernel config says about NUMA, THP and what the module needs. */
#ifndef NC_COLLECT_KCONFIG_H
#define NC_COLLECT_KCONFIG_H

#include "collect/lines.h"

#define KCONFIG_OPTIONS(X)								\
	X(NUMA) X(NUMA_BALANCING) X(NUMA_BALANCING_DEFAULT_ENABLED) X(MIGRATION)	\
	X(TRANSPARENT_HUGEPAGE) X(TRANSPARENT_HUGEPAGE_ALWAYS)				\
	X(TRANSPARENT_HUGEPAGE_MADVISE) X(TRANSPARENT_HUGEPAGE_NEVER)			\
	X(MMU) X(MODULES) X(DEBUG_FS) X(PERF_EVENTS) X(DYNAMIC_FTRACE) X(KRETPROBES)	\
	X(TRACEPOINTS) X(MODULE_SIG_FORCE)

#define KCONFIG_ENUM(name) OPTION_##name,

enum kconfig_option { KCONFIG_OPTIONS(KCONFIG_ENUM) NR_OPTIONS };

struct kconfig {
	bool set[NR_OPTIONS];
};

extern const char *const kconfig_names[NR_OPTIONS];

bool kconfig_read(struct lines *lines, struct kconfig *config);
__must_check struct error *kconfig_load(const char *path, struct kconfig *config);
char *kconfig_find(const char *release);
const char *kconfig_thp_default(const struct kconfig *config);

#endif
