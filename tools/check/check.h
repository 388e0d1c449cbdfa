/* SPDX-License-Identifier: GPL-2.0 */
/* Kernel configs, with what Kconfig is certain to make of them; and the output of check. */
#ifndef NC_CHECK_CHECK_H
#define NC_CHECK_CHECK_H

#include "findings/findings.h"
#include "lines/lines.h"

enum setting { UNSTATED, OFF, ON };

/*
 * X(name, the option that it depends on, its default). The default is UNSTATED where
 * it differs between kernels, or where options that are not listed here select it.
 * An option follows the one that it depends on. A choice lists its default first.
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
	X(TRACEPOINTS, NONE, UNSTATED)					\
	X(KPROBES, NONE, UNSTATED)					\
	X(KRETPROBES, KPROBES, UNSTATED)				\
	X(FTRACE, NONE, UNSTATED)					\
	X(STACK_TRACER, FTRACE, OFF)					\
	X(BLK_DEV_IO_TRACE, FTRACE, OFF)				\
	X(FTRACE_SYSCALLS, FTRACE, OFF)					\
	X(FUNCTION_TRACER, FTRACE, OFF)					\
	X(DYNAMIC_FTRACE, FUNCTION_TRACER, ON)				\
	X(DYNAMIC_FTRACE_WITH_REGS, DYNAMIC_FTRACE, UNSTATED)		\
	X(DYNAMIC_FTRACE_WITH_ARGS, DYNAMIC_FTRACE, UNSTATED)

#define KCONFIG_ENUM(name, ...) OPTION_##name,

enum option_id { KCONFIG_OPTIONS(KCONFIG_ENUM) NR_OPTIONS, OPTION_NONE = NR_OPTIONS };

/* A set of options is a bit mask. */
#define OPTION_BIT(name) (1ULL << OPTION_##name)
#define ALL_OPTIONS ((1ULL << NR_OPTIONS) - 1)

extern const struct kconfig_option {
	const char *name;
	u64 parent;		/* a set of one option, or of none */
	enum setting by_default;
} kconfig_options[NR_OPTIONS];

/* The list ends with an empty entry. */
extern const struct arch {
	const char *name;
	const char *aliases;	/* with commas between them */
	const char *symbol;
	enum { ARCH_TESTED, ARCH_UNTESTED, ARCH_32_BIT } support;
	u64 page_size;		/* if it has only one */
} arches[];

/* One that is all zeroes states nothing. */
struct kconfig {
	u64 on, off;		/* the options that it states to be so */
	u64 defaults;		/* options that take their default unless they are stated */
	u64 dropped;		/* options whose line a patch has removed */
	bool generated;		/* Kconfig wrote it, so nothing is left to work out */
	char arch[32], version[64];	/* empty if unknown */
};

/* kconfig.c */
const struct arch *arch_named(const char *name);
void kconfig_set(struct kconfig *config, u64 on, u64 off);
void kconfig_mark_generated(struct kconfig *config);
enum setting kconfig_get(const struct kconfig *config, enum option_id option);
u64 kconfig_filter(const struct kconfig *config, u64 options, enum setting setting);
const char *kconfig_thp_default(const struct kconfig *config);
u64 kconfig_page_size(const struct kconfig *config);

/* kconfig_line.c. Ubuntu's annotations give a value for each architecture and flavour. */
struct annotations {
	const struct arch *arch;	/* the one that is wanted; NULL if the user has not said */
	const char *flavour;		/* likewise */
	char flavours[512];		/* those that the file's header lists */
	bool has_policy, found;		/* any; and one for what is wanted */
};

struct kconfig_line {
	enum { LINE_COMMENT, LINE_SETTING, LINE_OTHER } kind;
	char name[64];
	u64 option;			/* as a set, which is empty if it is not listed above */
	enum setting setting;		/* may be UNSTATED, as for a number or a string */
};

struct annotations annotations_for(const char *name);
void annotations_check(struct lines *lines, const struct annotations *notes);
struct kconfig_line kconfig_parse(struct lines *lines, const char *text, struct annotations *notes);

/* kconfig_read.c. Files are merged in order. Set the first member, and zero the rest. */
struct kconfig_stack {
	const char *arch;		/* ARCH or ARCH-FLAVOUR, as the user gave it; or NULL */
	struct kconfig config, unpatched;
	bool patched, states_any;
};

bool kconfig_read(struct lines *lines, struct kconfig_stack *stack);
__must_check struct error *kconfig_load(const char *const *paths, size_t count,
					struct kconfig_stack *stack);

/* kconfig_verdict.c */
struct phrase kconfig_names(u64 options);
bool lockdown_bars_debugfs(const struct kconfig *config);
struct phrase module_support(const struct kconfig *config);
u64 kconfig_unstated(const struct kconfig *config, bool for_module);
u64 kconfig_defaulted(const struct kconfig *config);
void kconfig_judge(struct findings *findings, const struct kconfig *config);
void kconfig_compare(struct findings *findings, const struct kconfig *old,
		     const struct kconfig *new);

/* subject.c and machine.c */
extern struct check {
	struct output out;
	struct json_object *document, *settings;	/* NULL for text */
	struct findings findings;
	bool undecided;		/* the config leaves something open */
} check;

void fact(const char *key, const char *label, const char *value);
void config_facts(const struct kconfig *config, const char *built_in);
void check_machine(void);

#endif
