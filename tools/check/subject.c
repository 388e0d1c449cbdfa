// SPDX-License-Identifier: GPL-2.0
/* numacost check: is this kernel config, or else this machine, set up as intended? */
#include "check/check.h"
#include "core/cmd/options.h"

struct check check;
static struct values configs, old_configs;
static const char *arch;

/* Reports one fact, as JSON under @key or as a line of text. NULL means unknown. */
void fact(const char *key, const char *label, const char *value)
{
	if (check.settings)
		json_add_text(check.settings, key, value);
	else
		output_wrap(&check.out, "%-24s%s", label, value ?: "unknown");
}

static const char *yes_no(const struct kconfig *config, enum option_id option)
{
	static const char *const words[] = { [OFF] = "no", [ON] = "yes" };

	return words[kconfig_get(config, option)];
}

/* @built_in says whether balancing is, in case the config does not. */
void config_facts(const struct kconfig *config, const char *built_in)
{
	fact("numa", "NUMA built in", yes_no(config, OPTION_NUMA));
	fact("balancing_built_in", "Balancing built in",
	     yes_no(config, OPTION_NUMA_BALANCING) ?: built_in);
	fact("balancing_default", "Balancing by default",
	     yes_no(config, OPTION_NUMA_BALANCING_DEFAULT_ENABLED));
	fact("thp_default", "THP default", kconfig_thp_default(config));
}

/* Reports a set of options, as an array under @key or after a @sentence. False if it is empty. */
static bool list_options(const char *key, const char *sentence, u64 options)
{
	struct json_object *array = check.document ? json_add_array(check.document, key) : NULL;

	if (!array && options)
		output_wrap(&check.out, "\n%s: %s", sentence, kconfig_names(options).s);
	for (u64 rest = options; array && rest; rest &= rest - 1)
		json_add_text(array, NULL, kconfig_options[__builtin_ctzll(rest)].name);
	return options;
}

static void files_fact(const char *key, const char *label, const struct values *files)
{
	char *paths __free = NULL;

	for_each(path, files->items, files->count)
		append(&paths, ", ", "%s", *path);
	fact(key, label, paths);
}

static void check_config(void)
{
	struct kconfig_stack new = { arch }, against = { arch };
	const struct kconfig *config = &new.config, *old;
	u64 page_size;

	die_on(kconfig_load(configs.items, configs.count, &new));
	if (old_configs.count)
		die_on(kconfig_load(old_configs.items, old_configs.count, &against));
	old = old_configs.count ? &against.config : new.patched ? &new.unpatched : NULL;
	files_fact("config", "Kernel config", &configs);
	fact("arch", "Architecture", *config->arch ? config->arch : NULL);
	config_facts(config, NULL);
	page_size = kconfig_page_size(config);
	fact("page_size", "Page size", page_size ? text_bytes(page_size).s : NULL);
	fact("module_can_work", "Module can work", module_support(config).s);
	if (old_configs.count)
		files_fact("against", "Compared with", &old_configs);
	else if (old)
		fact("against", "Compared with", "the same before the patch");

	list_options("defaulted", "Not stated, so Kconfig's default is taken",
		     kconfig_defaulted(config));
	check.undecided = list_options("unstated", "Not stated, so not judged (give the whole config, or its other fragments too)",
				       kconfig_unstated(config, true));
	check.undecided |= list_options("unstated_in_old", "Not stated in the old config, so not compared",
					old_configs.count ? kconfig_unstated(old, false) : 0);
	kconfig_judge(&check.findings, config);
	if (old)
		kconfig_compare(&check.findings, old, config);
}

static int cmd_check(const struct options *options)
{
	if (old_configs.count && !configs.count)
		die("--against needs --config, for the new config");
	if (arch && !configs.count)
		die("--arch needs --config; a running machine has only one architecture");
	output_open(&check.out, options->output, true);
	if (options->json) {
		check.document = json_document();
		check.settings = json_add_object(check.document, "settings");
	}
	if (configs.count)
		check_config();
	else
		check_machine();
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

static const struct command commands[] = {
	{ "check", cmd_check, NO_ARGUMENTS, "output,json", "",
	  "see whether a machine or a kernel config is set up as intended",
	  "  numacost check\n"
	  "  numacost check --config new.config --against old.config\n"
	  "  numacost check --config defconfig --config numa.config\n"
	  "  numacost check --config annotations --arch arm64\n" },
	{}
};

static const struct flag flags[] = {
	{ "config", 0, VALUES, &configs, "check", "FILE",
	  "judge this config or patch; repeat it for fragments", .input = true },
	{ "against", 0, VALUES, &old_configs, "check", "OLD",
	  "also compare it with an older config", .input = true },
	{ "arch", 0, TEXT, &arch, "check", "ARCH", "which to read, where a file has several" },
	{}
};

const struct subject check_subject = {
	.commands = commands,
	.flags = flags,
};
