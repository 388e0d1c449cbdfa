// SPDX-License-Identifier: GPL-2.0
/* numacost check: is this machine, or this kernel config, set up as intended? */
#include <unistd.h>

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
		output_wrap(&check->out, "%-24s%s", label, value ? value : "unknown");
}

static const char *yes_no(const struct kconfig *config, enum kconfig_option option)
{
	if (!config)
		return NULL;
	return config->set[option] ? "yes" : "no";
}

static const char *module_support(const struct kconfig *config)
{
	static const enum kconfig_option needed[] = {
		OPTION_MODULES, OPTION_DEBUG_FS, OPTION_PERF_EVENTS, OPTION_DYNAMIC_FTRACE,
		OPTION_TRACEPOINTS, OPTION_KRETPROBES,
	};
	const char *lacking = "";

	if (!config)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(needed); i++)
		if (!config->set[needed[i]])
			lacking = fmt("%s %s", lacking, kconfig_names[needed[i]]);
	if (!config->set[OPTION_MODULES] || !config->set[OPTION_DEBUG_FS])
		return fmt("no; it lacks%s", lacking);
	if (*lacking)
		return fmt("in part; it lacks%s", lacking);
	return config->set[OPTION_MODULE_SIG_FORCE] ? "yes, if signed" : "yes";
}

static void config_facts(struct check *check, const char *path, const struct kconfig *config)
{
	fact(check, "config", "Kernel config", path);
	fact(check, "numa", "NUMA built in", yes_no(config, OPTION_NUMA));
	fact(check, "balancing_built_in", "Balancing built in",
	     config ? yes_no(config, OPTION_NUMA_BALANCING) :
	     system_read(PATH_BALANCING) ? "yes" : "no");
	fact(check, "balancing_default", "Balancing by default",
	     yes_no(config, OPTION_NUMA_BALANCING_DEFAULT_ENABLED));
	fact(check, "thp_default", "THP default", config ? kconfig_thp_default(config) : NULL);
}

static void compare_configs(struct check *check, const struct kconfig *config, const char *path)
{
	struct kconfig old;

	kconfig_load(path, &old);
	fact(check, "against", "Compared with", path);
	for (enum kconfig_option i = OPTION_NUMA; i <= OPTION_NUMA_BALANCING_DEFAULT_ENABLED; i++) {
		if (!old.set[i] || config->set[i])
			continue;
		/* The options after it depend on it, and need no finding of their own. */
		findings_add(&check->findings, "option_lost",
			     fmt("%s was set in the old config, and is gone from the new one. Restore it, or announce the change.",
				 kconfig_names[i]));
		break;
	}
	if (!same(kconfig_thp_default(&old), kconfig_thp_default(config)))
		findings_add(&check->findings, "thp_default_changed",
			     fmt("THP's default changed from %s to %s. Measure the effect: numacost ab --vary thp=always,madvise -- COMMAND",
				 kconfig_thp_default(&old), kconfig_thp_default(config)));
}

static void check_config(struct check *check, const struct options *options)
{
	struct kconfig config;

	kconfig_load(options->config, &config);
	config_facts(check, options->config, &config);
	fact(check, "module_can_work", "Module can work", module_support(&config));
	if (config.set[OPTION_NUMA] && !config.set[OPTION_NUMA_BALANCING])
		findings_add(&check->findings, "balancing_not_built",
			     "This is a NUMA config without CONFIG_NUMA_BALANCING, so pages will stay where they are first touched. Set it to y.");
	else if (config.set[OPTION_NUMA] && !config.set[OPTION_NUMA_BALANCING_DEFAULT_ENABLED])
		findings_add(&check->findings, "balancing_not_default",
			     "This is a NUMA config without CONFIG_NUMA_BALANCING_DEFAULT_ENABLED, so balancing is off until someone switches it on. Set it to y.");
	if (options->against)
		compare_configs(check, &config, options->against);
}

static const char *boot_overrides(void)
{
	static const char *const prefixes[] = {
		"numa=", "numa_balancing=", "sysctl.kernel.numa_balancing=",
		"sysctl/kernel/numa_balancing=", "transparent_hugepage=", "thp_anon=",
	};
	const char *word = system_read("/proc/cmdline"), *found = NULL;

	if (!word)
		return NULL;
	/* What follows "--" is for init. */
	for (; *word && !starts(word, "-- "); word += strspn(word, " ")) {
		int len = (int)strcspn(word, " ");

		for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
			if (starts(word, prefixes[i]))
				found = fmt("%s%.*s", found ? fmt("%s ", found) : "", len, word);
		word += len;
	}
	return found ? found : "none";
}

/* 5.13 moved them from sysctl to debugfs, which only root can read. */
static void scan_facts(struct check *check)
{
	static const char *const names[] = {
		"scan_delay_ms", "scan_period_min_ms", "scan_period_max_ms", "scan_size_mb",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const char *value =
			system_read(fmt(PATH_DEBUGFS "/sched/numa_balancing/%s", names[i]));

		if (!value)
			value = system_read(fmt(PATH_BALANCING "_%s", names[i]));
		fact(check, names[i], fmt("  %s", names[i]), value);
	}
}

static void module_facts(struct check *check, const char *release, const struct kconfig *config)
{
	const char *lockdown = system_setting("/sys/kernel/security/lockdown");
	const char *support = module_support(config);

	if (strverscmp(release, "5.10") < 0)
		support = "no; it needs Linux 5.10 or later";
	else if (lockdown && same(lockdown, "confidentiality"))
		support = "no; lockdown=confidentiality forbids tracing";
	else if (lockdown && same(lockdown, "integrity") && support && same(support, "yes"))
		support = "yes, if signed";
	fact(check, "module_can_work", "Module can work", support);
	fact(check, "module", "Module",
	     module_is_loaded() ? "loaded" : module_file() ? "installed" : "not installed");
}

static void print_nodes(const struct output *out, const struct snapshot *machine)
{
	struct libscols_table *grid = grid_new(">NODE\tCPUS\t>MEMORY\tDISTANCES");

	for_each_row(node, machine, node)
		grid_row(grid, "%lld\t%s\t%s\t%.*s%s", node->id,
			 *node->cpus ? text_clip(output_safe(out, node->cpus), 24) : "none",
			 node->memory_bytes ? text_bytes(node->memory_bytes) : "none",
			 MAX_DISTANCES, output_safe(out, node->distances),
			 strlen(node->distances) > MAX_DISTANCES ? " .." : "");
	grid_print(grid, out);
}

static void check_machine(struct check *check, struct json_object *document)
{
	const struct machine_row *machine;
	struct snapshot snapshot = {};
	struct summary summary;
	struct kconfig config;
	const char *path, *left;

	system_describe(&snapshot);
	summarize(&summary, &snapshot);
	machine = GET(&snapshot, machine);
	path = kconfig_find(machine->kernel);
	if (path)
		kconfig_load(path, &config);

	fact(check, "kernel", "Kernel", machine->kernel);
	config_facts(check, path, path ? &config : NULL);
	fact(check, "balancing", "Balancing now",
	     machine->balancing < 0 ? describe_balancing(machine->balancing) :
	     fmt("%s (mode %lld)", describe_balancing(machine->balancing), machine->balancing));
	if (machine->balancing >= 0)
		scan_facts(check);
	fact(check, "boot_overrides", "Boot overrides", boot_overrides());
	fact(check, "thp", "THP now", machine->thp);
	fact(check, "thp_defrag", "THP defrag", machine->thp_defrag);
	fact(check, "page_size", "Page size", text_bytes(machine->page_size));
	module_facts(check, machine->kernel, path ? &config : NULL);
	if (document)
		json_add_machine(document, &snapshot);
	else
		print_nodes(&check->out, &snapshot);

	findings_add(&check->findings, "balancing_not_built",
		     finding_balancing_not_built(&snapshot, &summary));
	findings_add(&check->findings, "balancing_off", finding_balancing_off(&snapshot, &summary));
	left = knobs_left_changed();
	if (left)
		findings_add(&check->findings, "left_changed",
			     fmt("A killed numacost ab left settings changed: %s.", left));
	snapshot_free(&snapshot);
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
		json_add_findings(document, &check.findings);
		json_print(&check.out, document);
	} else {
		render_findings(&check.out, &check.findings);
	}
	output_close(&check.out);
	return check.findings.count ? EXIT_FINDING : 0;
}
