// SPDX-License-Identifier: GPL-2.0
/*
 * What follows from a config, and from a change to it: whether the module can work, and findings.
 * What the config leaves open raises no finding, and is listed instead.
 */
#include "check/check.h"

#define OLDEST_KERNEL "4.10"
#define OLDEST_ON_X86 "5.10"

#define MODULE_NEEDS (OPTION_BIT(MODULES) | OPTION_BIT(DEBUG_FS) | OPTION_BIT(PERF_EVENTS) | \
		      OPTION_BIT(TRACEPOINTS) | OPTION_BIT(KRETPROBES))
/* These are the first four options. */
#define BALANCING_AND_THP (2 * OPTION_BIT(TRANSPARENT_HUGEPAGE) - 1)

/* The names of a set of options, with spaces between them. */
struct phrase kconfig_names(u64 options)
{
	char *names __free = NULL;

	for (enum option_id option = 0; option < NR_OPTIONS; option++)
		if (options >> option & 1)
			append(&names, " ", "%s", kconfig_options[option].name);
	return phrase("%s", names ?: "");
}

/* Those of the @options that are undecided. KRETPROBES has no prompt, so its parent stands in. */
static u64 open_options(const struct kconfig *config, u64 options)
{
	options = kconfig_filter(config, options, UNSTATED);
	if (options & OPTION_BIT(KRETPROBES))
		options ^= OPTION_BIT(KRETPROBES) | OPTION_BIT(KPROBES);
	return options;
}

static bool ftrace_lacks_args(const struct kconfig *config)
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

/* Whether the module can work. The answer starts with "yes", "no", "in part" or "unknown". */
struct phrase module_support(const struct kconfig *config)
{
	char *conditions __free = NULL;
	u64 unstated = open_options(config, MODULE_NEEDS);
	u64 lacking = kconfig_filter(config, MODULE_NEEDS, OFF);
	const struct arch *arch = arch_named(config->arch);

	if (is_before(config, OLDEST_KERNEL))
		return phrase("no; it needs Linux " OLDEST_KERNEL " or later, and this is %.*s",
			      (int)strspn(config->version, "0123456789."), config->version);
	if (arch && arch->support == ARCH_32_BIT)
		return phrase("no; it needs a 64-bit kernel, and this is %s", arch->name);
	if (lacking & (OPTION_BIT(MODULES) | OPTION_BIT(DEBUG_FS)))
		return phrase("no; it lacks %s", kconfig_names(lacking).s);
	if (*config->arch && (!arch || arch->support == ARCH_UNTESTED))
		return phrase("unknown; it has never run on %s, only on arm64 and x86_64",
			      config->arch);
	if (arch == arch_named("x86_64") && is_before(config, OLDEST_ON_X86))
		return phrase("unknown; on x86_64 it has never run before Linux " OLDEST_ON_X86);
	if (lacking)
		return phrase("in part%s; it lacks %s%s", unstated ? " at best" : "",
			      kconfig_names(lacking).s, ftrace_lacks_args(config) ?
			      ", and its ftrace passes no arguments" : "");
	if (unstated)
		return phrase("unknown; the config does not state %s", kconfig_names(unstated).s);
	if (kconfig_get(config, OPTION_MODULE_SIG_FORCE) == ON)
		append(&conditions, " and ", "signed");
	if (lockdown_bars_debugfs(config))
		append(&conditions, " and ", "not locked down, as by Secure Boot");
	if (!*config->version || !arch)
		append(&conditions, " and ", "this is Linux " OLDEST_KERNEL " or later%s",
		       arch ? "" : " on arm64 or x86_64");
	return phrase("yes%s%s%s", ftrace_lacks_args(config) ? ", through kprobes" : "",
		      conditions ? ", if " : "", conditions ?: "");
}

/* The options that would settle what the config leaves open. */
u64 kconfig_unstated(const struct kconfig *config, bool for_module)
{
	u64 options = open_options(config, BALANCING_AND_THP | (for_module ? MODULE_NEEDS : 0));

	if (!kconfig_thp_default(config))
		options |= OPTION_BIT(TRANSPARENT_HUGEPAGE_ALWAYS) |
			   OPTION_BIT(TRANSPARENT_HUGEPAGE_MADVISE);
	if (!kconfig_page_size(config) && !config->generated && same(config->arch, "arm64"))
		options |= OPTION_BIT(ARM64_4K_PAGES) | OPTION_BIT(ARM64_64K_PAGES);
	return options;
}

/* The options on balancing, THP and the page size that only Kconfig's default decides. */
u64 kconfig_defaulted(const struct kconfig *config)
{
	struct kconfig without = *config;
	u64 options = 0;

	for (u64 bit = 1; bit & BALANCING_AND_THP; bit *= 2) {
		without.defaults = config->defaults & ~bit;
		options |= open_options(&without, bit) & ~open_options(config, bit);
	}
	without.defaults = 0;
	if (same(kconfig_thp_default(config) ?: "", "always") && !kconfig_thp_default(&without))
		options |= OPTION_BIT(TRANSPARENT_HUGEPAGE_ALWAYS);
	if (kconfig_page_size(config) && !kconfig_page_size(&without))
		options |= OPTION_BIT(ARM64_4K_PAGES);
	return options;
}

void kconfig_judge(struct findings *findings, const struct kconfig *config)
{
	u64 balancing = OPTION_BIT(NUMA_BALANCING) | OPTION_BIT(NUMA_BALANCING_DEFAULT_ENABLED);
	enum setting numa = kconfig_get(config, OPTION_NUMA);

	if (numa == OFF || (!numa && !((config->on | config->off) & balancing)))
		return;
	if (kconfig_get(config, OPTION_NUMA_BALANCING) == OFF)
		findings_add(findings, "balancing_not_built",
			     aprintf("This is a config without CONFIG_NUMA_BALANCING, so on a NUMA machine pages will stay where they are first touched.%s",
				     config->on & OPTION_BIT(PREEMPT_RT) ?
				     " CONFIG_PREEMPT_RT rules it out." : ""));
	else if (kconfig_get(config, OPTION_NUMA_BALANCING_DEFAULT_ENABLED) == OFF)
		findings_add(findings, "balancing_not_default",
			     aprintf("This is a config without CONFIG_NUMA_BALANCING_DEFAULT_ENABLED, so balancing is off by default."));
}

/* The options after the first that is lost depend on it, and need no finding of their own. */
static char *lost_option(const struct kconfig *old, const struct kconfig *new)
{
	for (int option = OPTION_NUMA; option <= OPTION_NUMA_BALANCING_DEFAULT_ENABLED; option++) {
		const char *name = kconfig_options[option].name;
		enum setting now = kconfig_get(new, option);

		if (kconfig_get(old, option) != ON)
			continue;
		if (now == OFF)
			return aprintf("%s was on in the old config, and is off in the new one.",
				       name);
		if (!now && new->dropped >> option & 1 && kconfig_options[option].by_default != ON)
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
		       old, new, !same(old, "madvise") && !same(new, "madvise") ? "always,never" :
		       same(old, "always") || same(new, "always") ? "always,madvise" :
		       "madvise,never");
}

static char *changed_page_size(const struct kconfig *old, const struct kconfig *new)
{
	u64 from = kconfig_page_size(old), to = kconfig_page_size(new);
	/* A THP is as large as what one page table maps, and that has eight bytes an entry. */
	bool with_thp = same(old->arch, "arm64") && same(new->arch, "arm64") &&
			kconfig_get(old, OPTION_TRANSPARENT_HUGEPAGE) != OFF &&
			kconfig_get(new, OPTION_TRANSPARENT_HUGEPAGE) != OFF;

	if (!from || !to || from == to)
		return NULL;
	return aprintf("The page size changed from %s to %s%s. Each fault and migration then handles another amount of memory; record the same work on both kernels, and compare with numacost diff.",
		       text_bytes(from).s, text_bytes(to).s, !with_thp ? "" :
		       phrase(", and with it the THP size from %s to %s",
			      text_bytes(from * from / 8).s, text_bytes(to * to / 8).s).s);
}

void kconfig_compare(struct findings *findings, const struct kconfig *old,
		     const struct kconfig *new)
{
	findings_add(findings, "option_lost", lost_option(old, new));
	findings_add(findings, "thp_default_changed",
		     changed_thp(kconfig_thp_default(old), kconfig_thp_default(new)));
	findings_add(findings, "page_size_changed", changed_page_size(old, new));
}
