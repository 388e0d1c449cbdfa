// SPDX-License-Identifier: GPL-2.0
/* numacost check: is this machine, or this kernel config, set up as intended? */
#include "cmd/options.h"
#include "collect/kconfig.h"
#include "collect/knobs.h"
#include "collect/module.h"
#include "collect/system.h"
#include "render/grid.h"
#include "render/json.h"
#include "render/render.h"

/* More distances than this would not fit a line. */
#define MAX_DISTANCES 32

struct check {
	struct output out;
	struct json_object *settings;	/* NULL for text */
	struct findings findings;
};

/* Reports one fact, as JSON under @key or as a line of text. NULL means unknown. */
static void fact(struct check *check, const char *key, const char *label, const char *value)
{
	if (check->settings)
		json_add_text(check->settings, key, value);
	else
		output_wrap(&check->out, "%-24s%s", label, value ?: "unknown");
}

static const char *yes_no(const struct kconfig *config, enum kconfig_option option)
{
	if (!config)
		return NULL;
	return config->set[option] ? "yes" : "no";
}

static struct phrase module_support(const struct kconfig *config)
{
	static const enum kconfig_option needed[] = {
		OPTION_MODULES, OPTION_DEBUG_FS, OPTION_PERF_EVENTS, OPTION_DYNAMIC_FTRACE,
		OPTION_TRACEPOINTS, OPTION_KRETPROBES,
	};
	char *lacking __free = NULL;

	for_each_in(option, needed)
		if (!config->set[*option])
			append(&lacking, " ", "%s", kconfig_names[*option]);
	if (!config->set[OPTION_MODULES] || !config->set[OPTION_DEBUG_FS])
		return phrase("no; it lacks %s", lacking);
	if (lacking)
		return phrase("in part; it lacks %s", lacking);
	return phrase(config->set[OPTION_MODULE_SIG_FORCE] ? "yes, if signed" : "yes");
}

static void config_facts(struct check *check, const char *path, const struct kconfig *config)
{
	fact(check, "config", "Kernel config", path);
	fact(check, "numa", "NUMA built in", yes_no(config, OPTION_NUMA));
	fact(check, "balancing_built_in", "Balancing built in",
	     yes_no(config, OPTION_NUMA_BALANCING) ?: system_has(PATH_BALANCING) ? "yes" : "no");
	fact(check, "balancing_default", "Balancing by default",
	     yes_no(config, OPTION_NUMA_BALANCING_DEFAULT_ENABLED));
	fact(check, "thp_default", "THP default", config ? kconfig_thp_default(config) : NULL);
}

static void compare_configs(struct check *check, const struct kconfig *config, const char *path)
{
	struct kconfig old;

	die_on(kconfig_load(path, &old));
	fact(check, "against", "Compared with", path);
	for (enum kconfig_option i = OPTION_NUMA; i <= OPTION_NUMA_BALANCING_DEFAULT_ENABLED; i++) {
		if (!old.set[i] || config->set[i])
			continue;
		/* The options after it depend on it, and need no finding of their own. */
		findings_add(&check->findings, "option_lost",
			     aprintf("%s was set in the old config, and is gone from the new one. Restore it, or announce the change.",
				     kconfig_names[i]));
		break;
	}
	if (!same(kconfig_thp_default(&old), kconfig_thp_default(config)))
		findings_add(&check->findings, "thp_default_changed",
			     aprintf("THP's default changed from %s to %s. Measure the effect: numacost ab --vary thp=always,madvise -- COMMAND",
				     kconfig_thp_default(&old), kconfig_thp_default(config)));
}

static void check_config(struct check *check, const struct options *options)
{
	struct kconfig config;

	die_on(kconfig_load(options->config, &config));
	config_facts(check, options->config, &config);
	fact(check, "module_can_work", "Module can work", module_support(&config).s);
	if (config.set[OPTION_NUMA] && !config.set[OPTION_NUMA_BALANCING])
		findings_add(&check->findings, "balancing_not_built",
			     aprintf("This is a NUMA config without CONFIG_NUMA_BALANCING, so pages will stay where they are first touched. Set it to y."));
	else if (config.set[OPTION_NUMA] && !config.set[OPTION_NUMA_BALANCING_DEFAULT_ENABLED])
		findings_add(&check->findings, "balancing_not_default",
			     aprintf("This is a NUMA config without CONFIG_NUMA_BALANCING_DEFAULT_ENABLED, so balancing is off until someone switches it on. Set it to y."));
	if (options->against)
		compare_configs(check, &config, options->against);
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

/* 5.13 moved them from sysctl to debugfs, which only root can read. */
static void scan_facts(struct check *check)
{
	static const char *const names[] = {
		"scan_delay_ms", "scan_period_min_ms", "scan_period_max_ms", "scan_size_mb",
	};

	for_each_in(name, names) {
		char *value __free =
			system_read(phrase(PATH_DEBUGFS "/sched/numa_balancing/%s", *name).s) ?:
			system_read(phrase(PATH_BALANCING "_%s", *name).s);

		fact(check, *name, phrase("  %s", *name).s, value);
	}
}

static void module_facts(struct check *check, const char *release, const struct kconfig *config)
{
	char *path __free = NULL;
	struct phrase support = config ? module_support(config) : (struct phrase) {};
	bool loaded = system_has(PATH_MODULE);

	if (strverscmp(release, "5.10") < 0)
		support = phrase("no; it needs Linux 5.10 or later");
	else if (system_setting_is(PATH_LOCKDOWN, "confidentiality"))
		support = phrase("no; lockdown=confidentiality forbids tracing");
	else if (system_setting_is(PATH_LOCKDOWN, "integrity") && same(support.s, "yes"))
		support = phrase("yes, if signed");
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

static void check_machine(struct check *check, struct json_object *document)
{
	struct snapshot snapshot __cleanup(snapshot_free) = {};
	char *path __free = NULL, *left __free = knobs_left_changed();
	const struct machine_row *machine;
	struct summary summary;
	struct kconfig config;

	system_describe(&snapshot);
	machine = GET(&snapshot, machine);
	path = kconfig_find(machine->kernel);
	if (path)
		die_on(kconfig_load(path, &config));

	fact(check, "kernel", "Kernel", machine->kernel);
	config_facts(check, path, path ? &config : NULL);
	fact(check, "balancing", "Balancing now",
	     phrase("%s%s", describe_balancing(machine->balancing).s,
		    machine->balancing < 0 ? "" : phrase(" (mode %lld)", machine->balancing).s).s);
	if (machine->balancing >= 0)
		scan_facts(check);
	boot_fact(check);
	fact(check, "thp", "THP now", machine->thp);
	fact(check, "thp_defrag", "THP defrag", machine->thp_defrag);
	fact(check, "page_size", "Page size", text_bytes(machine->page_size).s);
	module_facts(check, machine->kernel, path ? &config : NULL);
	if (document)
		json_add_machine(document, &snapshot);
	else
		print_nodes(&check->out, &snapshot);

	/* With no events in it, only the rules on the machine's settings can apply. */
	summarize(&summary, &snapshot);
	findings_judge(&check->findings, &snapshot, &summary);
	if (left)
		findings_add(&check->findings, "left_changed",
			     aprintf("A killed numacost ab left settings changed: %s.", left));
}

int cmd_check(const struct options *options)
{
	struct json_object *document = options->json ? json_document() : NULL;
	static struct check check;

	if (options->against && !options->config)
		die("--against needs --config, for the new config");
	output_open(&check.out, options->output, true);
	if (document)
		check.settings = json_add_object(document, "settings");
	if (options->config)
		check_config(&check, options);
	else
		check_machine(&check, document);
	if (document) {
		json_add_rows(document, "findings", TABLE_finding, check.findings.items,
			      check.findings.count);
		json_print(&check.out, document);
	} else {
		render_findings(&check.out, &check.findings);
	}
	output_close(&check.out);
	return check.findings.count ? EXIT_FINDING : 0;
}
