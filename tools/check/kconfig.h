/* SPDX-License-Identifier: GPL-2.0 */
/* What a kernel config comes to: what it states, and what Kconfig is certain to make of that. */
#ifndef NC_MODEL_KCONFIG_H
#define NC_MODEL_KCONFIG_H

#include "core/base/util.h"

enum setting { UNSTATED, OFF, ON };

/*
 * X(name, the option that it depends on, its default). The default is UNSTATED where
 * it differs between kernels, or where options that are not listed here select it.
 * The members of a choice stand together, with its default first.
 */
#define KCONFIG_OPTIONS(X)						\
	X(NUMA, NONE, UNSTATED)						\
	X(NUMA_BALANCING, NUMA, OFF)					\
	X(NUMA_BALANCING_DEFAULT_ENABLED, NUMA_BALANCING, ON)		\
	X(TRANSPARENT_HUGEPAGE, NONE, OFF)				\
	X(TRANSPARENT_HUGEPAGE_ALWAYS, TRANSPARENT_HUGEPAGE, UNSTATED)	\
	X(TRANSPARENT_HUGEPAGE_MADVISE, TRANSPARENT_HUGEPAGE, UNSTATED)	\
	X(TRANSPARENT_HUGEPAGE_NEVER, TRANSPARENT_HUGEPAGE, UNSTATED)	\
	X(ARM64_4K_PAGES, NONE, UNSTATED)				\
	X(ARM64_16K_PAGES, NONE, UNSTATED)				\
	X(ARM64_64K_PAGES, NONE, UNSTATED)				\
	X(PPC_4K_PAGES, NONE, UNSTATED)					\
	X(PPC_64K_PAGES, NONE, UNSTATED)				\
	X(PREEMPT_RT, NONE, OFF)					\
	X(MMU, NONE, UNSTATED)						\
	X(MIGRATION, NONE, UNSTATED)					\
	X(MODULES, NONE, OFF)						\
	X(MODULE_SIG_FORCE, MODULES, OFF)				\
	X(LOCK_DOWN_KERNEL, NONE, OFF)					\
	X(DEBUG_FS, NONE, UNSTATED)					\
	X(PROFILING, NONE, OFF)						\
	X(PERF_EVENTS, NONE, UNSTATED)					\
	X(KPROBES, NONE, UNSTATED)					\
	X(KRETPROBES, KPROBES, UNSTATED)				\
	X(TRACEPOINTS, NONE, UNSTATED)					\
	X(FTRACE, NONE, UNSTATED)					\
	X(STACK_TRACER, FTRACE, OFF)					\
	X(BLK_DEV_IO_TRACE, FTRACE, OFF)				\
	X(FTRACE_SYSCALLS, FTRACE, OFF)					\
	X(FUNCTION_TRACER, FTRACE, OFF)					\
	X(DYNAMIC_FTRACE, FUNCTION_TRACER, ON)				\
	X(DYNAMIC_FTRACE_WITH_REGS, DYNAMIC_FTRACE, UNSTATED)		\
	X(DYNAMIC_FTRACE_WITH_ARGS, DYNAMIC_FTRACE, UNSTATED)

#define KCONFIG_ENUM(name, ...) OPTION_##name,

enum option_id { KCONFIG_OPTIONS(KCONFIG_ENUM) NR_OPTIONS, OPTION_NONE };

extern const struct kconfig_option {
	const char *name;
	enum option_id parent;
	enum setting fallback;
} kconfig_options[NR_OPTIONS];

/* Ends with an empty one. */
extern const struct arch {
	const char *name;
	const char *aliases;	/* with commas between them */
	const char *symbol;
	enum { ARCH_BOOTED, ARCH_UNTRIED, ARCH_32_BIT } support;
	u64 page_size;		/* if it has only one */
} arches[];

/* All zeroes states nothing. */
struct kconfig {
	enum setting stated[NR_OPTIONS];
	bool defaults[NR_OPTIONS];	/* no other file could state it, so its default holds */
	bool dropped[NR_OPTIONS];	/* a patch took its line away */
	bool generated;			/* by Kconfig, so that nothing is left to work out */
	char arch[32], version[64];	/* empty if unknown */
};

const struct arch *arch_named(const char *name);
void kconfig_state(struct kconfig *config, enum option_id option, enum setting setting);
void kconfig_complete(struct kconfig *config);
enum setting kconfig_get(const struct kconfig *config, enum option_id option);
const char *kconfig_thp_default(const struct kconfig *config);
u64 kconfig_page_size(const struct kconfig *config);

#endif
