// SPDX-License-Identifier: GPL-2.0
/* Checks the running machine: its config, settings, tiers and nodes, and the module. */
#include "check/check.h"
#include "core/collect/debugfs.h"
#include "core/collect/system.h"
#include "core/render/grid.h"
#include "knobs/knobs.h"
#include "loader/loader.h"
#include "memory/memory.h"
#include "thp/thp.h"
#include "tiers/tiers.h"

/* More distances than this would not fit a line. */
#define MAX_DISTANCES 32

static void boot_fact(void)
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
	fact("boot_overrides", "Boot overrides", line ? found ?: "none" : NULL);
}

/* Since Linux 5.13, only root can read most of these. */
static void scan_fact(const char *name, const char *label)
{
	char *value __free = knob_value(name);

	fact(name, phrase("  %s", label).s, value);
}

static void tier_facts(const struct snapshot *machine)
{
	struct phrase slow = slow_nodes(machine);

	if (!*slow.s)
		return;
	fact("memory_tiers", "Memory tiers", describe_tiers(machine).s);
	fact("demotion", "Demotion", !demotion_is_off(machine) ? "on" :
	     phrase("off, so cold pages do not move to %s", slow.s).s);
	fact("promotion", "Promotion", mode_has(machine, MODE_TIERING) ? "on" :
	     mode_has(machine, MODE_NORMAL) ? "only while the top tier has room" : "off");
	if (GET(machine, machine)->balancing < 0)
		return;
	scan_fact("hot_threshold_ms", "hot_threshold_ms");
	scan_fact("promote_rate_limit_MBps", "rate limit, MB/s");
}

static void reclaim_fact(const struct snapshot *machine)
{
	const char *mode = GET(machine, machine)->zone_reclaim_mode;

	if (*mode)
		fact("zone_reclaim_mode", "Zone reclaim mode", mode);
	if (nodes_reclaim(machine) && ROWS(machine, node) > 1)
		findings_add(&check.findings, "zone_reclaim",
			     explain_zone_reclaim(machine, "", "", "unless each job and its files fit one node, "));
}

static void module_facts(struct kconfig *config, bool has_config)
{
	struct error *other_release __free = check_release();
	struct phrase support;
	bool locked = system_setting_is(PATH_LOCKDOWN, "integrity");

	if (locked)
		kconfig_set(config, OPTION_BIT(MODULE_SIG_FORCE), 0);
	support = module_support(config);
	if (!has_config && starts(support.s, "unknown; the config"))
		*support.s = '\0';
	if (!starts(support.s, "no") && system_setting_is(PATH_LOCKDOWN, "confidentiality"))
		support = phrase("no; lockdown=confidentiality forbids tracing");
	else if (locked && lockdown_bars_debugfs(config))
		support = phrase("no; this kernel's lockdown bars all of debugfs");
	else if (other_release)
		support = phrase("no; the loaded module is of another release, so reload it");
	fact("module_can_work", "Module can work", *support.s ? support.s : NULL);
	fact("module", "Module", system_has(PATH_MODULE) ? "loaded" :
	     module_is_installed() ? "installed" : "not installed");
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

static void thp_facts(const struct machine_row *machine)
{
	struct phrase exceptions = thp_exceptions(machine);

	fact("thp", "THP now", machine->thp);
	if (*machine->thp_sizes)
		fact("thp_exceptions", "  sizes with their own", *exceptions.s ? exceptions.s : "none");
	fact("thp_defrag", "THP defrag", machine->thp_defrag);
	if (!thp_rules_huge(machine) && !thp_huge_is(machine, machine->thp))
		findings_add(&check.findings, "thp_overridden",
			     aprintf("THP is set to %s, but that applies only to sizes set to inherit, and %s pages are not (%s)."
				     REMEDY(thp_overridden,
					    "if that is not intended, echo inherit >" PATH_THP
					    "/hugepages-%llukB/enabled"),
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

void check_machine(void)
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

	fact("kernel", "Kernel", machine->kernel);
	fact("config", "Kernel config", path);
	config_facts(&stack.config, system_has(PATH_BALANCING) ? "yes" : "no");
	fact("balancing", "Balancing now",
	     phrase("%s%s", describe_balancing(machine->balancing).s,
		    machine->balancing < 0 ? "" : phrase(" (mode %lld)", machine->balancing).s).s);
	for_each(name, scan_settings, machine->balancing < 0 ? 0 : ARRAY_SIZE(scan_settings))
		scan_fact(*name, *name);
	tier_facts(&snapshot);
	reclaim_fact(&snapshot);
	boot_fact();
	thp_facts(machine);
	fact("page_size", "Page size", text_bytes(machine->page_size).s);
	module_facts(&stack.config, path);
	if (check.document) {
		json_add_machine(check.document, &snapshot);
		json_add(check.document, "tiers", json_table(&snapshot, TABLE_tier, ALL_MEASURED));
	} else {
		print_nodes(&check.out, &snapshot);
	}

	/* With no events in it, only the rules on the machine's settings can apply. */
	summarize(&summary, &snapshot);
	findings_judge(&check.findings, &snapshot, &summary, &(struct cgroup_costs) {}, NULL);
	if (left)
		findings_add(&check.findings, "left_changed",
			     aprintf("A killed numacost ab left settings changed: %s."
				     REMEDY(left_changed, "run the commands in brackets."), left));
}
