// SPDX-License-Identifier: GPL-2.0
/* numacost check: is this machine, or this kernel config, set up as intended? */
#include <unistd.h>

#include "check/kconfig.h"
#include "check/subject.h"
#include "core/collect/module.h"
#include "core/collect/system.h"
#include "core/render/grid.h"
#include "core/render/json.h"
#include "core/render/text.h"
#include "findings/rules.h"
#include "knobs/knobs.h"
#include "thp/thp.h"
#include "tiers/tiers.h"

/* More distances than this would not fit a line. */
#define MAX_DISTANCES 32

struct check {
	struct output out;
	struct json_object *document, *settings;	/* NULL for text */
	struct findings findings;
	bool undecided;		/* the config leaves something open */
};

/* Reports one fact, as JSON under @key or as a line of text. NULL means unknown. */
static void fact(struct check *check, const char *key, const char *label, const char *value)
{
	if (check->settings)
		json_add_text(check->settings, key, value);
	else
		output_wrap(&check->out, "%-24s%s", label, value ?: "unknown");
}

static const char *yes_no(const struct kconfig *config, enum option_id option)
{
	static const char *const words[] = { [OFF] = "no", [ON] = "yes" };

	return words[kconfig_get(config, option)];
}

static void config_facts(struct check *check, const struct kconfig *config, const char *built_in)
{
	fact(check, "numa", "NUMA built in", yes_no(config, OPTION_NUMA));
	fact(check, "balancing_built_in", "Balancing built in",
	     yes_no(config, OPTION_NUMA_BALANCING) ?: built_in);
	fact(check, "balancing_default", "Balancing by default",
	     yes_no(config, OPTION_NUMA_BALANCING_DEFAULT_ENABLED));
	fact(check, "thp_default", "THP default", kconfig_thp_default(config));
}

/* Reports a set of options, as an array under @key or after a @sentence. False if it is empty. */
static bool list_options(struct check *check, const char *key, const char *sentence, u64 options)
{
	struct json_object *array = check->document ? json_add_array(check->document, key) : NULL;

	if (!array && options)
		output_wrap(&check->out, "\n%s: %s", sentence, kconfig_names(options).s);
	for (u64 rest = options; array && rest; rest &= rest - 1)
		json_add_text(array, NULL, kconfig_options[__builtin_ctzll(rest)].name);
	return options;
}

static void files_fact(struct check *check, const char *key, const char *label,
		       const struct values *files)
{
	char *paths __free = NULL;

	for_each(path, files->items, files->count)
		append(&paths, ", ", "%s", *path);
	fact(check, key, label, paths);
}

static void check_config(struct check *check, const struct options *options)
{
	struct kconfig_stack new = { check_flags.arch }, against = { check_flags.arch };
	const struct kconfig *config = &new.config, *old = NULL;
	u64 page_size;

	die_on(kconfig_load(check_flags.config.items, check_flags.config.count, &new));
	if (check_flags.against.count) {
		die_on(kconfig_load(check_flags.against.items, check_flags.against.count, &against));
		old = &against.config;
	} else if (new.patched) {
		old = &new.unpatched;
	}
	files_fact(check, "config", "Kernel config", &check_flags.config);
	fact(check, "arch", "Architecture", *config->arch ? config->arch : NULL);
	config_facts(check, config, NULL);
	page_size = kconfig_page_size(config);
	fact(check, "page_size", "Page size", page_size ? text_bytes(page_size).s : NULL);
	fact(check, "module_can_work", "Module can work", module_support(config).s);
	if (check_flags.against.count)
		files_fact(check, "against", "Compared with", &check_flags.against);
	else if (old)
		fact(check, "against", "Compared with", "the same before the patch");

	list_options(check, "defaulted", "Not stated, so Kconfig's default is taken",
		     kconfig_defaulted(config));
	check->undecided = list_options(check, "unstated", "Not stated, so not judged (give the whole config, or its other fragments too)",
					kconfig_unstated(config, true));
	check->undecided |= list_options(check, "unstated_in_old",
					 "Not stated in the old config, so not compared",
					 check_flags.against.count ? kconfig_unstated(old, false) : 0);
	kconfig_judge(&check->findings, config);
	if (old)
		kconfig_compare(&check->findings, old, config);
}

static void boot_fact(struct check *check)
{
	static const char *const prefixes[] = {
		"numa=", "numa_balancing=", "sysctl.kernel.numa_balancing=",
		"sysctl/kernel/numa_balancing=", "transparent_hugepage=", "thp_anon=",
	};
	char *line __free = system_read("/proc/cmdline"), *found __free = NULL;

	/* What follows "--" is for init. */
	for (char *rest = line; rest && !starts(rest, "-- ");) {
		const char *word = strsep(&rest, " ");

		for_each_in(prefix, prefixes)
			if (starts(word, *prefix))
				append(&found, " ", "%s", word);
	}
	fact(check, "boot_overrides", "Boot overrides", line ? found ?: "none" : NULL);
}

/* Linux 5.13 moved the scanner's settings from sysctl to debugfs, which only root can read. */
static void scan_fact(struct check *check, const char *name, const char *label)
{
	char *value __free = system_read(phrase(PATH_DEBUGFS "/sched/numa_balancing/%s", name).s) ?:
			     system_read(phrase(PATH_BALANCING "_%s", name).s);

	fact(check, name, phrase("  %s", label).s, value);
}

static void tier_facts(struct check *check, const struct snapshot *machine)
{
	struct phrase slow = slow_nodes(machine);

	if (!*slow.s)
		return;
	fact(check, "memory_tiers", "Memory tiers", describe_tiers(machine).s);
	fact(check, "demotion", "Demotion", !demotion_is_off(machine) ? "on" :
	     phrase("off, so cold pages do not move to %s", slow.s).s);
	fact(check, "promotion", "Promotion", mode_has(machine, MODE_TIERING) ? "on" :
	     mode_has(machine, MODE_NORMAL) ? "only while the top tier has room" : "off");
	if (GET(machine, machine)->balancing < 0)
		return;
	scan_fact(check, "hot_threshold_ms", "hot_threshold_ms");
	scan_fact(check, "promote_rate_limit_MBps", "rate limit, MB/s");
}

static void module_facts(struct check *check, struct kconfig *config, bool has_config)
{
	char *path __free = NULL;
	struct phrase support;
	bool loaded = system_has(PATH_MODULE);
	bool locked = system_setting_is(PATH_LOCKDOWN, "integrity");

	if (locked)
		kconfig_set(config, OPTION_MODULE_SIG_FORCE, ON);
	support = module_support(config);
	if (!has_config && starts(support.s, "unknown; the config"))
		*support.s = '\0';
	if (!starts(support.s, "no") && system_setting_is(PATH_LOCKDOWN, "confidentiality"))
		support = phrase("no; lockdown=confidentiality forbids tracing");
	else if (locked && lockdown_bars_debugfs(config))
		support = phrase("no; this kernel's lockdown bars all of debugfs");
	fact(check, "module_can_work", "Module can work", *support.s ? support.s : NULL);
	if (!loaded)
		die_on(module_find(&path));
	fact(check, "module", "Module", loaded ? "loaded" : path ? "installed" : "not installed");
}

static void print_nodes(const struct output *out, const struct snapshot *machine)
{
	struct grid grid = { out };

	for_each_row(node, machine, node) {
		char *distances __free = output_safe(out, node->distances);

		grid_cell(&grid, ">NODE", "%lld", node->id);
		grid_name(&grid, "CPUS", *node->cpus ? node->cpus : "none", 24);
		grid_cell(&grid, ">MEMORY", "%s",
			  node->memory_bytes ? text_bytes(node->memory_bytes).s : "none");
		grid_cell(&grid, "DISTANCES", "%.*s%s", MAX_DISTANCES, distances,
			  strlen(node->distances) > MAX_DISTANCES ? " .." : "");
	}
	grid_print(&grid);
}

static void thp_facts(struct check *check, const struct machine_row *machine)
{
	struct phrase exceptions = thp_exceptions(machine);

	fact(check, "thp", "THP now", machine->thp);
	if (*machine->thp_sizes)
		fact(check, "thp_exceptions", "  sizes with their own", *exceptions.s ? exceptions.s : "none");
	fact(check, "thp_defrag", "THP defrag", machine->thp_defrag);
	if (!thp_rules_huge(machine) && !thp_huge_is(machine, machine->thp))
		findings_add(&check->findings, "thp_overridden",
			     aprintf("THP is set to %s, but that applies only to sizes set to inherit, and %s pages are not (%s)."
				     REMEDY(thp_overridden, "if that is not intended, echo inherit >" PATH_THP "/hugepages-%llukB/enabled"),
				     machine->thp, text_bytes(machine->thp_size).s, exceptions.s,
				     machine->thp_size / 1024));
}

/* Returns the path of the running kernel's config, or NULL. */
static char *find_config(const char *release)
{
	const struct path paths[] = {
		system_path("/proc/config.gz"), system_path("/boot/config-%s", release),
		system_path("/lib/modules/%s/config", release),
	};

	for_each_in(path, paths)
		if (!access(path->s, R_OK))
			return must(strdup(path->s));
	return NULL;
}

static void check_machine(struct check *check)
{
	static const char *const scan_settings[] = {
		"scan_delay_ms", "scan_period_min_ms", "scan_period_max_ms", "scan_size_mb",
	};
	struct snapshot snapshot __cleanup(snapshot_free) = {};
	char *path __free = NULL, *left __free = knobs_left_changed();
	struct kconfig_stack stack = {};
	const struct machine_row *machine;
	struct summary summary;

	system_describe(&snapshot);
	machine = GET(&snapshot, machine);
	path = find_config(machine->kernel);
	if (path)
		die_on(kconfig_load((const char *[]) { path }, 1, &stack));
	COPY(stack.config.version, machine->kernel);
	COPY(stack.config.arch, machine->arch);

	fact(check, "kernel", "Kernel", machine->kernel);
	fact(check, "config", "Kernel config", path);
	config_facts(check, &stack.config, system_has(PATH_BALANCING) ? "yes" : "no");
	fact(check, "balancing", "Balancing now",
	     phrase("%s%s", describe_balancing(machine->balancing).s,
		    machine->balancing < 0 ? "" : phrase(" (mode %lld)", machine->balancing).s).s);
	for_each(name, scan_settings, machine->balancing < 0 ? 0 : ARRAY_SIZE(scan_settings))
		scan_fact(check, *name, *name);
	tier_facts(check, &snapshot);
	boot_fact(check);
	thp_facts(check, machine);
	fact(check, "page_size", "Page size", text_bytes(machine->page_size).s);
	module_facts(check, &stack.config, path);
	if (check->document) {
		json_add_machine(check->document, &snapshot);
		json_add(check->document, "tiers", json_table(&snapshot, TABLE_tier, ALL_MEASURED));
	} else {
		print_nodes(&check->out, &snapshot);
	}

	/* With no events in it, only the rules on the machine's settings can apply. */
	summarize(&summary, &snapshot);
	findings_judge(&check->findings, &snapshot, &summary, &(struct cgroup_costs) {});
	if (left)
		findings_add(&check->findings, "left_changed",
			     aprintf("A killed numacost ab left settings changed: %s."
				     REMEDY(left_changed, "run the commands in brackets."), left));
}

int cmd_check(const struct options *options)
{
	static struct check check;

	if (check_flags.against.count && !check_flags.config.count)
		die("--against needs --config, for the new config");
	if (check_flags.arch && !check_flags.config.count)
		die("--arch needs --config; a running machine has only one architecture");
	output_open(&check.out, options->output, true);
	if (options->json) {
		check.document = json_document();
		check.settings = json_add_object(check.document, "settings");
	}
	if (check_flags.config.count)
		check_config(&check, options);
	else
		check_machine(&check);
	if (check.document) {
		json_add_findings(check.document, &check.findings);
		json_print(&check.out, check.document);
	} else if (check.undecided && !check.findings.count) {
		output_heading(&check.out, BOLD, "No findings in what could be decided.", "");
	} else {
		render_findings(&check.out, &check.findings);
	}
	output_close(&check.out);
	return check.findings.count ? EXIT_FINDING : 0;
}
