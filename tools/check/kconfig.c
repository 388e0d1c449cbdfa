// SPDX-License-Identifier: GPL-2.0
/* Kconfig's dependencies, defaults, selections and choices, for the options that matter here. */
#include "check/check.h"

#define DESCRIBE(name, parent, usual) { "CONFIG_" #name, OPTION_BIT(parent) & ALL_OPTIONS, usual },

const struct kconfig_option kconfig_options[NR_OPTIONS] = { KCONFIG_OPTIONS(DESCRIBE) };

const struct arch arches[] = {
	{ "arm64", "arm64,aarch64", "CONFIG_ARM64", ARCH_TESTED },
	{ "x86_64", "x86_64,amd64", "CONFIG_X86_64", ARCH_TESTED, 4096 },
	{ "s390", "s390,s390x", "CONFIG_S390", ARCH_UNTESTED, 4096 },
	{ "powerpc", "powerpc,ppc64,ppc64el,ppc64le", "CONFIG_PPC64", ARCH_UNTESTED },
	{ "riscv", "riscv,riscv64", "CONFIG_RISCV", ARCH_UNTESTED, 4096 },
	{ "loongarch", "loongarch,loongarch64,loong64", "CONFIG_LOONGARCH", ARCH_UNTESTED },
	{ "arm", "arm,armhf,armv7l", "CONFIG_ARM", ARCH_32_BIT, 4096 },
	{ "i386", "i386,i686", "CONFIG_X86_32", ARCH_32_BIT, 4096 },
	{}
};

/* Of the options of a choice, one is on. */
#define CHOICE(first, last) (2 * OPTION_BIT(last) - OPTION_BIT(first))
#define THP_MODES CHOICE(TRANSPARENT_HUGEPAGE_ALWAYS, TRANSPARENT_HUGEPAGE_NEVER)
#define ARM64_PAGES CHOICE(ARM64_4K_PAGES, ARM64_64K_PAGES)
#define PPC_PAGES CHOICE(PPC_4K_PAGES, PPC_64K_PAGES)

static const u64 selected_by[NR_OPTIONS] = {
	[OPTION_FUNCTION_TRACER] = OPTION_BIT(STACK_TRACER),
	[OPTION_TRACEPOINTS] = OPTION_BIT(FUNCTION_TRACER) | OPTION_BIT(FTRACE_SYSCALLS) |
			       OPTION_BIT(BLK_DEV_IO_TRACE),
	[OPTION_DEBUG_FS] = OPTION_BIT(BLK_DEV_IO_TRACE),
};

const struct arch *arch_named(const char *name)
{
	for (const struct arch *arch = arches; arch->name; arch++)
		if (list_has(arch->aliases, name))
			return arch;
	return NULL;
}

/* As in Kconfig, the last line on an option wins, and so does the last member of a choice. */
void kconfig_set(struct kconfig *config, u64 on, u64 off)
{
	static const u64 choices[] = { THP_MODES, ARM64_PAGES, PPC_PAGES };

	for_each_in(choice, choices)
		if (on & *choice)
			off |= config->on & *choice;
	config->on = (config->on & ~off) | on;
	config->off = (config->off | off) & ~on;
}

/*
 * In a config that Kconfig wrote, a missing option is off. But one that is only missing because
 * its parent is off stays unstated, so that it gets its default if a fragment turns that on.
 */
void kconfig_mark_generated(struct kconfig *config)
{
	for (int i = NR_OPTIONS - 1; i >= 0; i--)
		if (config->on >> i & 1)
			config->on |= kconfig_options[i].parent & ~config->off;
	for (int i = 0; i < NR_OPTIONS; i++)
		if (!(kconfig_options[i].parent & ~config->on))
			config->off |= 1ULL << i & ~config->on;
	config->defaults = ALL_OPTIONS;
	config->generated = true;
}

static enum setting default_of(const struct kconfig *config, enum option_id option)
{
	const struct arch *arch = arch_named(config->arch);

	if (option == OPTION_NUMA && arch && arch->support == ARCH_TESTED)
		return OFF;
	if (option == OPTION_PERF_EVENTS && config->on & OPTION_BIT(PROFILING))
		return ON;
	return kconfig_options[option].by_default;
}

/* Those of the @options that have this @setting. */
u64 kconfig_filter(const struct kconfig *config, u64 options, enum setting setting)
{
	for (enum option_id option = 0; option < NR_OPTIONS; option++)
		if (options >> option & 1 && kconfig_get(config, option) != setting)
			options ^= 1ULL << option;
	return options;
}

/* Returns UNSTATED if the config does not decide the option. */
enum setting kconfig_get(const struct kconfig *config, enum option_id option)
{
	u64 parent = kconfig_options[option].parent;

	if (kconfig_filter(config, parent, OFF))
		return OFF;
	if (!config->generated && (kconfig_filter(config, selected_by[option], ON) ||
				   (option == OPTION_PERF_EVENTS && same(config->arch, "x86_64"))))
		return ON;
	if (!config->generated && config->on & OPTION_BIT(PREEMPT_RT) &&
	    (option == OPTION_NUMA_BALANCING || option == OPTION_TRANSPARENT_HUGEPAGE))
		return OFF;
	if ((config->on | config->off) >> option & 1)
		return config->on >> option & 1 ? ON : OFF;
	/* It has no prompt, so no file can turn it off. */
	if (option == OPTION_KRETPROBES)
		return kconfig_get(config, OPTION_KPROBES);
	return config->defaults >> option & 1 ? default_of(config, option) : UNSTATED;
}

/* The member of the choice that is on, counted from 1; or 0 if the config does not decide it. */
static size_t chosen(const struct kconfig *config, u64 choice)
{
	u64 first = choice & -choice;

	if (config->on & choice)
		return __builtin_ffsll((config->on & choice) / first);
	/* powerpc's default page size depends on more than is known here. */
	return choice != PPC_PAGES && config->defaults & choice && !(config->off & first);
}

/* Returns NULL if the config does not decide it. */
const char *kconfig_thp_default(const struct kconfig *config)
{
	static const char *const modes[] = { NULL, "always", "madvise", "never" };

	if (kconfig_get(config, OPTION_TRANSPARENT_HUGEPAGE) == OFF)
		return "not built";
	return modes[chosen(config, THP_MODES)];
}

/* Returns 0 if the config does not decide it. */
u64 kconfig_page_size(const struct kconfig *config)
{
	static const u64 arm64_sizes[] = { 0, 4096, 16384, 65536 };
	static const u64 ppc_sizes[] = { 0, 4096, 65536 };
	const struct arch *arch = arch_named(config->arch);

	if (same(config->arch, "arm64"))
		return arm64_sizes[chosen(config, ARM64_PAGES)];
	if (same(config->arch, "powerpc"))
		return ppc_sizes[chosen(config, PPC_PAGES)];
	return arch ? arch->page_size : 0;
}
