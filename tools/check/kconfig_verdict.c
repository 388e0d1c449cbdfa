// SPDX-License-Identifier: GPL-2.0
/* Judges configs. What cannot be decided raises no finding, and is listed instead. */
#include "core/base/text.h"
#include "check/kconfig_verdict.h"

#define OLDEST_KERNEL "4.10"
#define OLDEST_ON_X86 "5.10"

static const enum option_id balancing[] = {
	OPTION_NUMA, OPTION_NUMA_BALANCING, OPTION_NUMA_BALANCING_DEFAULT_ENABLED,
};

static const enum option_id module_needs[] = {
	OPTION_MODULES, OPTION_DEBUG_FS, OPTION_PERF_EVENTS, OPTION_TRACEPOINTS, OPTION_KRETPROBES,
};

#define list_with(list, config, options, setting) \
	list_options(list, config, options, ARRAY_SIZE(options), setting)

static void list_options(char **list, const struct kconfig *config, const enum option_id *options,
			 size_t count, enum setting setting)
{
	for_each(option, options, count) {
		/* It has no prompt, so what a user can state is its parent. */
		bool implied = *option == OPTION_KRETPROBES && setting == UNSTATED;

		if (kconfig_get(config, *option) == setting)
			append(list, " ", "%s", kconfig_options[implied ? OPTION_KPROBES : *option].name);
	}
}

static bool ftrace_is_blind(const struct kconfig *config)
{
	return kconfig_get(config, OPTION_DYNAMIC_FTRACE) == OFF ||
	       (kconfig_get(config, OPTION_DYNAMIC_FTRACE_WITH_REGS) == OFF &&
		kconfig_get(config, OPTION_DYNAMIC_FTRACE_WITH_ARGS) == OFF);
}

static bool is_before(const struct kconfig *config, const char *version)
{
	return *config->version && strverscmp(config->version, version) < 0;
}

/* The first lockdown patches, as in Ubuntu 18.04, spare no file. RHEL 8 has later ones. */
bool lockdown_bars_debugfs(const struct kconfig *config)
{
	return kconfig_get(config, OPTION_LOCK_DOWN_KERNEL) == ON && is_before(config, "4.18");
}

/* It starts with yes, no, "in part" or unknown. */
struct phrase module_support(const struct kconfig *config)
{
	char *lacking __free = NULL, *unstated __free = NULL, *terms __free = NULL;
	const struct arch *arch = arch_named(config->arch);

	list_with(&lacking, config, module_needs, OFF);
	list_with(&unstated, config, module_needs, UNSTATED);
	if (is_before(config, OLDEST_KERNEL))
		return phrase("no; it needs Linux " OLDEST_KERNEL " or later, and this is %.*s",
			      (int)strspn(config->version, "0123456789."), config->version);
	if (arch && arch->support == ARCH_32_BIT)
		return phrase("no; it needs a 64-bit kernel, and this is %s", arch->name);
	if (kconfig_get(config, OPTION_MODULES) == OFF || kconfig_get(config, OPTION_DEBUG_FS) == OFF)
		return phrase("no; it lacks %s", lacking);
	if (*config->arch && (!arch || arch->support == ARCH_UNTRIED))
		return phrase("unknown; it has never run on %s, only on arm64 and x86_64", config->arch);
	if (arch == arch_named("x86_64") && is_before(config, OLDEST_ON_X86))
		return phrase("unknown; on x86_64 it has never run before Linux " OLDEST_ON_X86);
	if (lacking)
		return phrase("in part%s; it lacks %s%s", unstated ? " at best" : "", lacking,
			      ftrace_is_blind(config) ? ", and its ftrace passes no arguments" : "");
	if (unstated)
		return phrase("unknown; the config does not state %s", unstated);
	if (kconfig_get(config, OPTION_MODULE_SIG_FORCE) == ON)
		append(&terms, " and ", "signed");
	if (lockdown_bars_debugfs(config))
		append(&terms, " and ", "not locked down, as by Secure Boot");
	if (!*config->version || !arch)
		append(&terms, " and ", "this is Linux " OLDEST_KERNEL " or later%s",
		       arch ? "" : " on arm64 or x86_64");
	return phrase("yes%s%s%s", ftrace_is_blind(config) ? ", through kprobes" : "",
		      terms ? ", if " : "", terms ?: "");
}

/* The options that would settle what is undecided, with spaces between them; or NULL. */
char *kconfig_unstated(const struct kconfig *config, bool for_module)
{
	char *list = NULL;

	list_with(&list, config, balancing, UNSTATED);
	list_with(&list, config, ((enum option_id[]) { OPTION_TRANSPARENT_HUGEPAGE }), UNSTATED);
	if (!kconfig_thp_default(config))
		append(&list, " ", "CONFIG_TRANSPARENT_HUGEPAGE_ALWAYS CONFIG_TRANSPARENT_HUGEPAGE_MADVISE");
	if (!kconfig_page_size(config) && !config->generated && same(config->arch, "arm64"))
		append(&list, " ", "CONFIG_ARM64_4K_PAGES CONFIG_ARM64_64K_PAGES");
	if (for_module)
		list_with(&list, config, module_needs, UNSTATED);
	return list;
}

/* Likewise, those on balancing, THP and the page size for which Kconfig's default was taken. */
char *kconfig_defaulted(const struct kconfig *config)
{
	struct kconfig bare = *config;
	char *list = NULL;

	memset(bare.defaults, 0, sizeof(bare.defaults));
	for (enum option_id option = 0; option <= OPTION_TRANSPARENT_HUGEPAGE; option++) {
		struct kconfig stated = *config;

		stated.defaults[option] = false;
		if (kconfig_get(config, option) && !kconfig_get(&stated, option))
			append(&list, " ", "%s", kconfig_options[option].name);
	}
	if (same(kconfig_thp_default(config) ?: "", "always") && !kconfig_thp_default(&bare))
		append(&list, " ", "CONFIG_TRANSPARENT_HUGEPAGE_ALWAYS");
	if (kconfig_page_size(config) && !kconfig_page_size(&bare))
		append(&list, " ", "CONFIG_ARM64_4K_PAGES");
	return list;
}

void kconfig_judge(struct findings *findings, const struct kconfig *config)
{
	enum setting numa = kconfig_get(config, OPTION_NUMA);

	if (numa == OFF || (!numa && !config->stated[OPTION_NUMA_BALANCING] &&
			    !config->stated[OPTION_NUMA_BALANCING_DEFAULT_ENABLED]))
		return;
	if (kconfig_get(config, OPTION_NUMA_BALANCING) == OFF)
		findings_add(findings, "balancing_not_built",
			     aprintf("This is a config without CONFIG_NUMA_BALANCING, so on a NUMA machine pages will stay where they are first touched.%s",
				     config->stated[OPTION_PREEMPT_RT] == ON ?
				     " CONFIG_PREEMPT_RT rules it out." : ""));
	else if (kconfig_get(config, OPTION_NUMA_BALANCING_DEFAULT_ENABLED) == OFF)
		findings_add(findings, "balancing_not_default",
			     aprintf("This is a config without CONFIG_NUMA_BALANCING_DEFAULT_ENABLED, so balancing is off by default."));
}

/* The options after the first that is lost depend on it, and need no finding of their own. */
static char *lost_option(const struct kconfig *old, const struct kconfig *new)
{
	for_each_in(option, balancing) {
		const char *name = kconfig_options[*option].name;
		enum setting now = kconfig_get(new, *option);

		if (kconfig_get(old, *option) != ON)
			continue;
		if (now == OFF)
			return aprintf("%s was on in the old config, and is off in the new one.", name);
		if (!now && new->dropped[*option] && kconfig_options[*option].fallback != ON)
			return aprintf("The patch takes %s=y away, so it is off unless another file sets it.",
				       name);
	}
	return NULL;
}

static char *changed_thp(const char *old, const char *new)
{
	if (!old || !new || same(old, new))
		return NULL;
	/* The experiment needs a kernel that has THP; "never" stands in for one that has not. */
	return aprintf("THP's default changed from %s to %s. Measure the effect, on a kernel with THP: numacost ab --vary thp=%s -- COMMAND",
		       old, new, list_has("always,madvise", old) && list_has("always,madvise", new) ?
		       "always,madvise" : same(old, "madvise") || same(new, "madvise") ?
		       "madvise,never" : "always,never");
}

static char *changed_page_size(const struct kconfig *old, const struct kconfig *new)
{
	u64 from = kconfig_page_size(old), to = kconfig_page_size(new);
	/* A huge page is what a page of eight-byte entries maps. */
	bool with_thp = same(old->arch, "arm64") && same(new->arch, "arm64") &&
			kconfig_get(old, OPTION_TRANSPARENT_HUGEPAGE) != OFF &&
			kconfig_get(new, OPTION_TRANSPARENT_HUGEPAGE) != OFF;

	if (!from || !to || from == to)
		return NULL;
	return aprintf("The page size changed from %s to %s%s. Each fault and migration then handles another amount of memory; record the same work on both kernels, and compare with numacost diff.",
		       text_bytes(from).s, text_bytes(to).s, !with_thp ? "" :
		       phrase(", and with it the THP size from %s to %s", text_bytes(from * from / 8).s,
			      text_bytes(to * to / 8).s).s);
}

void kconfig_compare(struct findings *findings, const struct kconfig *old,
		     const struct kconfig *new)
{
	findings_add(findings, "option_lost", lost_option(old, new));
	findings_add(findings, "thp_default_changed",
		     changed_thp(kconfig_thp_default(old), kconfig_thp_default(new)));
	findings_add(findings, "page_size_changed", changed_page_size(old, new));
}
