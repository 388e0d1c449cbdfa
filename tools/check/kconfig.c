// SPDX-License-Identifier: GPL-2.0
/* The part of Kconfig's rules that bears on numacost's options. */
#include "check/kconfig.h"

#define DESCRIBE(name, parent, fallback) { "CONFIG_" #name, OPTION_##parent, fallback },

const struct kconfig_option kconfig_options[NR_OPTIONS] = { KCONFIG_OPTIONS(DESCRIBE) };

const struct arch arches[] = {
	{ "arm64", "arm64,aarch64", "CONFIG_ARM64", ARCH_BOOTED },
	{ "x86_64", "x86_64,amd64", "CONFIG_X86_64", ARCH_BOOTED, 4096 },
	{ "s390", "s390,s390x", "CONFIG_S390", ARCH_UNTRIED, 4096 },
	{ "powerpc", "powerpc,ppc64,ppc64el,ppc64le", "CONFIG_PPC64", ARCH_UNTRIED },
	{ "riscv", "riscv,riscv64", "CONFIG_RISCV", ARCH_UNTRIED, 4096 },
	{ "loongarch", "loongarch,loongarch64,loong64", "CONFIG_LOONGARCH", ARCH_UNTRIED },
	{ "arm", "arm,armhf,armv7l", "CONFIG_ARM", ARCH_32_BIT, 4096 },
	{ "i386", "i386,i686", "CONFIG_X86_32", ARCH_32_BIT, 4096 },
	{}
};

struct choice {
	enum option_id first, last;
};

static const struct choice thp_modes = {
	OPTION_TRANSPARENT_HUGEPAGE_ALWAYS, OPTION_TRANSPARENT_HUGEPAGE_NEVER,
};

static const struct choice arm64_pages = { OPTION_ARM64_4K_PAGES, OPTION_ARM64_64K_PAGES };
static const struct choice ppc_pages = { OPTION_PPC_4K_PAGES, OPTION_PPC_64K_PAGES };

static const struct {
	enum option_id option, by;
} selections[] = {
	{ OPTION_FUNCTION_TRACER, OPTION_STACK_TRACER },
	{ OPTION_TRACEPOINTS, OPTION_FUNCTION_TRACER },
	{ OPTION_TRACEPOINTS, OPTION_FTRACE_SYSCALLS },
	{ OPTION_TRACEPOINTS, OPTION_BLK_DEV_IO_TRACE },
	{ OPTION_DEBUG_FS, OPTION_BLK_DEV_IO_TRACE },
};

/* NULL if it is none of those above. */
const struct arch *arch_named(const char *name)
{
	for (const struct arch *arch = arches; arch->name; arch++)
		if (list_has(arch->aliases, name))
			return arch;
	return NULL;
}

/* As in Kconfig, the last word on an option stands, and so does the last choice. */
void kconfig_state(struct kconfig *config, enum option_id option, enum setting setting)
{
	const struct choice choices[] = { thp_modes, arm64_pages, ppc_pages };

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
 * For a config that Kconfig wrote, in which what is missing is off. What it left out
 * for its parent's sake gets its default if a fragment turns the parent on.
 */
void kconfig_complete(struct kconfig *config)
{
	enum setting *stated = config->stated;

	for (int i = NR_OPTIONS - 1; i >= 0; i--) {
		enum option_id parent = kconfig_options[i].parent;

		if (stated[i] == ON && parent != OPTION_NONE && !stated[parent])
			stated[parent] = ON;
	}
	for (int i = 0; i < NR_OPTIONS; i++) {
		enum option_id parent = kconfig_options[i].parent;

		config->defaults[i] = true;
		if (!stated[i] && (parent == OPTION_NONE || stated[parent] == ON))
			stated[i] = OFF;
	}
	config->generated = true;
}

static enum setting default_of(const struct kconfig *config, enum option_id option)
{
	const struct arch *arch = arch_named(config->arch);

	if (option == OPTION_NUMA && arch && arch->support == ARCH_BOOTED)
		return OFF;
	if (option == OPTION_PERF_EVENTS && config->stated[OPTION_PROFILING] == ON)
		return ON;
	return kconfig_options[option].fallback;
}

static bool is_selected(const struct kconfig *config, enum option_id option)
{
	for_each_in(selection, selections)
		if (selection->option == option && kconfig_get(config, selection->by) == ON)
			return true;
	return option == OPTION_PERF_EVENTS && same(config->arch, "x86_64");
}

/* UNSTATED if it cannot be decided. */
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
	return config->defaults[option] ? default_of(config, option) : UNSTATED;
}

/* Which member, from 0; or -1 if that cannot be decided. */
static int chosen(const struct kconfig *config, const struct choice *choice, bool has_default)
{
	bool defaults = false;

	for (enum option_id option = choice->first; option <= choice->last; option++) {
		if (config->stated[option] == ON)
			return (int)(option - choice->first);
		defaults |= config->defaults[option];
	}
	return has_default && defaults && !config->stated[choice->first] ? 0 : -1;
}

/* NULL if it cannot be decided. */
const char *kconfig_thp_default(const struct kconfig *config)
{
	static const char *const modes[] = { NULL, "always", "madvise", "never" };

	if (kconfig_get(config, OPTION_TRANSPARENT_HUGEPAGE) == OFF)
		return "not built";
	return modes[chosen(config, &thp_modes, true) + 1];
}

/* 0 if it cannot be decided. */
u64 kconfig_page_size(const struct kconfig *config)
{
	static const u64 arm64_sizes[] = { 0, 4096, 16384, 65536 }, ppc_sizes[] = { 0, 4096, 65536 };
	const struct arch *arch = arch_named(config->arch);

	if (same(config->arch, "arm64"))
		return arm64_sizes[chosen(config, &arm64_pages, true) + 1];
	if (same(config->arch, "powerpc"))
		return ppc_sizes[chosen(config, &ppc_pages, false) + 1];
	return arch ? arch->page_size : 0;
}
