// SPDX-License-Identifier: GPL-2.0
/* Kconfig's dependencies, defaults, selections and choices, for the options that matter here. */
#include "check/check.h"

#define DESCRIBE(name, parent, by_default) { "CONFIG_" #name, OPTION_##parent, by_default },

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

enum choice_id { THP_MODES, ARM64_PAGES, PPC_PAGES };

static const struct choice {
	enum option_id first, last;
} choices[] = {
	[THP_MODES] = { OPTION_TRANSPARENT_HUGEPAGE_ALWAYS, OPTION_TRANSPARENT_HUGEPAGE_NEVER },
	[ARM64_PAGES] = { OPTION_ARM64_4K_PAGES, OPTION_ARM64_64K_PAGES },
	[PPC_PAGES] = { OPTION_PPC_4K_PAGES, OPTION_PPC_64K_PAGES },
};

static const struct {
	enum option_id option, by;
} selections[] = {
	{ OPTION_FUNCTION_TRACER, OPTION_STACK_TRACER },
	{ OPTION_TRACEPOINTS, OPTION_FUNCTION_TRACER },
	{ OPTION_TRACEPOINTS, OPTION_FTRACE_SYSCALLS },
	{ OPTION_TRACEPOINTS, OPTION_BLK_DEV_IO_TRACE },
	{ OPTION_DEBUG_FS, OPTION_BLK_DEV_IO_TRACE },
};

const struct arch *arch_named(const char *name)
{
	for (const struct arch *arch = arches; arch->name; arch++)
		if (list_has(arch->aliases, name))
			return arch;
	return NULL;
}

/* As in Kconfig, the last line on an option wins, and so does the last member of a choice. */
void kconfig_set(struct kconfig *config, enum option_id option, enum setting setting)
{
	for_each_in(choice, choices) {
		if (setting != ON || option < choice->first || option > choice->last)
			continue;
		for (enum option_id other = choice->first; other <= choice->last; other++)
			if (config->stated[other] == ON)
				config->stated[other] = OFF;
	}
	config->stated[option] = setting;
}

/*
 * In a config that Kconfig wrote, a missing option is off. But one that is only missing because
 * its parent is off stays unstated, so that it gets its default if a fragment turns that on.
 */
void kconfig_mark_generated(struct kconfig *config)
{
	enum setting *stated = config->stated;

	for (int i = NR_OPTIONS - 1; i >= 0; i--) {
		enum option_id parent = kconfig_options[i].parent;

		if (stated[i] == ON && parent != OPTION_NONE && !stated[parent])
			stated[parent] = ON;
	}
	for (int i = 0; i < NR_OPTIONS; i++) {
		enum option_id parent = kconfig_options[i].parent;

		if (!stated[i] && (parent == OPTION_NONE || stated[parent] == ON))
			stated[i] = OFF;
	}
	config->defaults = ALL_OPTIONS;
	config->generated = true;
}

static enum setting default_of(const struct kconfig *config, enum option_id option)
{
	const struct arch *arch = arch_named(config->arch);

	if (option == OPTION_NUMA && arch && arch->support == ARCH_TESTED)
		return OFF;
	if (option == OPTION_PERF_EVENTS && config->stated[OPTION_PROFILING] == ON)
		return ON;
	return kconfig_options[option].by_default;
}

static bool is_selected(const struct kconfig *config, enum option_id option)
{
	for_each_in(selection, selections)
		if (selection->option == option && kconfig_get(config, selection->by) == ON)
			return true;
	return option == OPTION_PERF_EVENTS && same(config->arch, "x86_64");
}

/* Returns UNSTATED if the config does not decide the option. */
enum setting kconfig_get(const struct kconfig *config, enum option_id option)
{
	enum option_id parent_id = kconfig_options[option].parent;
	enum setting parent = parent_id == OPTION_NONE ? ON : kconfig_get(config, parent_id);

	if (parent == OFF)
		return OFF;
	if (!config->generated && is_selected(config, option))
		return ON;
	if (!config->generated && config->stated[OPTION_PREEMPT_RT] == ON &&
	    (option == OPTION_NUMA_BALANCING || option == OPTION_TRANSPARENT_HUGEPAGE))
		return OFF;
	if (config->stated[option])
		return config->stated[option];
	/* It has no prompt, so no file can turn it off. */
	if (option == OPTION_KRETPROBES)
		return parent;
	return config->defaults >> option & 1 ? default_of(config, option) : UNSTATED;
}

/* The member of the choice that is on, counted from 1; or 0 if the config does not decide it. */
static size_t chosen(const struct kconfig *config, enum choice_id id)
{
	const struct choice *choice = &choices[id];
	bool defaults = false;

	for (enum option_id option = choice->first; option <= choice->last; option++) {
		if (config->stated[option] == ON)
			return option - choice->first + 1;
		defaults |= config->defaults >> option & 1;
	}
	/* powerpc's default page size depends on more than is known here. */
	return id != PPC_PAGES && defaults && !config->stated[choice->first];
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
