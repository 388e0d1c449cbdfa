// SPDX-License-Identifier: GPL-2.0
/* The commands diff and ab, with their help; and the experiment that ab's flags ask for. */
#include "compare/ab.h"
#include "compare/diff.h"
#include "core/collect/debugfs.h"
#include "thp/thp.h"

static struct experiment ab = {
	.scored_rounds = 5, .warmup_rounds = 1, .nr_setups = 1, .param = { NULL, { "" }, 1 },
};

static struct values vary;
static const char *param;
static bool markdown;

static const struct flag flags[] = {
	{ "markdown", 0, FORMAT, &markdown, "ab,diff", NULL, "write Markdown, for a bug report" },
	{ "fail-if", 0, VALUES, &diff_gates, "diff", "GATE",
	  "exit 1 if the runs show 'FIGURE>10%', or with < a fall" },
	{ "vary", 0, VALUES, &vary, "ab", "KNOB=A,B",
	  "numa_balancing, thp or a sysctl; two are crossed" },
	{ "param", 0, TEXT, &param, "ab", "NAME=A,B",
	  "repeat with {NAME} in COMMAND set to each value" },
	{ "prepare", 0, TEXT, &ab.prepare, "ab", "CMD",
	  "run this shell command before each run, unmeasured" },
	{ "runs", 0, COUNT, &ab.scored_rounds, "ab", "N", "scored runs of each case (5)" },
	{ "warmup", 0, NUMBER, &ab.warmup_rounds, "ab", "N",
	  "unscored runs of each case before them (1)" },
	{ "probed", 0, FLAG, &ab.probed, "ab", NULL,
	  "score with probes on, and save the extra run" },
	{}
};

/* Parses NAME=A,B,... The @text is a command-line argument, so it lasts and may be cut up. */
static void parse_variable(struct variable *variable, const char *flag, const char *text)
{
	char *rest = (char *)text, *value;

	if (!strchr(text, '=') || *text == '=')
		die("%s takes NAME=VALUE,VALUE, not '%s'", flag, text);
	variable->name = strsep(&rest, "=");
	while ((value = strsep(&rest, ","))) {
		if (!*value || variable->count == MAX_VALUES)
			die("%s %s takes 1 to %d values, none of them empty", flag, variable->name,
			    MAX_VALUES);
		if (rest && list_has(rest, value))
			die("%s %s has the value '%s' twice", flag, variable->name, value);
		variable->values[variable->count++] = value;
	}
}

static void check_knob(struct knob *knob, const char *name)
{
	char *now __free = NULL;

	if (!knob_find(knob, name) || same(knob->path, PATH_PROBES))
		die("--vary takes numa_balancing, thp, a sysctl such as vm.swappiness, or a setting of the scanner or of khugepaged such as scan_size_mb or khugepaged.pages_to_scan; this machine has no '%s'%s",
		    name, geteuid() ? " that you can see, so try again with sudo" : "");
	if (knob->option && !system_has(knob->path))
		die("%s cannot be varied: this kernel lacks %s", name, knob->option);
	now = knob_read(knob);
	if (!now)
		die("%s cannot be varied, as it could not be restored: cannot read %s: %s", name,
		    knob->path, strerror(errno));
}

static void plan_varied(const char *text)
{
	struct variable *varied = &ab.varied[ab.nr_varied++];
	const struct machine_row *machine = GET(&ab.machine, machine);
	const struct knob *knob = &varied->knob;

	parse_variable(varied, "--vary", text);
	check_knob(&varied->knob, varied->name);
	if (varied->count < 2)
		die("--vary %s needs two values to compare", knob->name);
	for_each(value, varied->values, varied->count) {
		if (knob->values && !list_has(knob->values, *value))
			die("%s takes %s, not '%s'", knob->name, knob->values, *value);
		if (same(knob->path, PATH_BALANCING) && same(*value, "2") && !*slow_nodes(&ab.machine).s)
			warn("this machine has no slower memory tier, so numa_balancing=2 balances nothing");
	}
	if (varied > ab.varied && same(knob->path, ab.varied->knob.path))
		die("--vary names %s twice", knob->name);
	if (varies_thp(varied) && !thp_rules_any(machine))
		die("varying thp would change nothing: it applies only to the sizes that are set to inherit, and none is; try: echo inherit > " PATH_THP "/hugepages-%llukB/enabled",
		    machine->thp_size / 1024);
	varied->stride = ab.nr_setups;
	ab.nr_setups *= varied->count;
}

static void plan_param(void)
{
	ab.param.count = 0;
	parse_variable(&ab.param, "--param", param);
	ab.placeholder = aprintf("{%s}", ab.param.name);
	for (char *const *word = ab.command; *word; word++)
		if (strstr(*word, ab.placeholder))
			return;
	if (!strstr(ab.prepare ?: "", ab.placeholder))
		die("the command has no %s for --param to fill in", ab.placeholder);
}

static void plan(void)
{
	if (!vary.count)
		die("say what to compare, such as --vary numa_balancing=0,1 or --vary thp=always,madvise");
	if (vary.count > MAX_VARIED)
		die("--vary can be given at most twice");
	system_describe(&ab.machine);
	die_on(ask_subjects(attach, &ab.machine));
	for_each(text, vary.items, vary.count)
		plan_varied(*text);
	if (param)
		plan_param();
}

static int cmd_ab(const struct options *options)
{
	struct output out;

	ab.command = options->args;
	plan();
	signals_defer();
	output_open_result(&out, options->output, true);
	out.markdown = markdown;
	die_on(knobs_begin());
	/* That may have restored settings, so look at the machine again. */
	system_describe(&ab.machine);
	ab_run(&ab);
	knobs_restore();

	if (!ab.nr_runs)
		die_on(ab.error);
	ab_compare(&ab);
	(options->json ? ab_print_json : ab_print_text)(&out, &ab);
	output_close(&out);
	die_on(ab.error);
	if (stop_signal)
		return 128 + stop_signal;
	return ab.failed ? EXIT_FINDING : 0;
}

static const struct command commands[] = {
	{ "diff", cmd_diff, TWO_FILES, "output,json,brief,full,from,to", " OLD NEW",
	  "compare two recordings, or two folders of runs",
	  "  numacost diff before.rec after.rec\n"
	  "  numacost diff --markdown old/ new/\n"
	  "  numacost diff --fail-if 'syscall page>10%' old/ new/\n" },
	{ "ab", cmd_ab, COMMAND_LINE, "output,json,nodes", " -- COMMAND...",
	  "run a controlled experiment on a kernel setting",
	  "  numacost ab --vary numa_balancing=0,1 -- perf bench numa mem -a\n"
	  "  numacost ab --vary thp=always,madvise --param size=32M,64M -- \\\n"
	  "      stress-ng --malloc 1 --malloc-bytes {size} -t 60 --metrics\n"
	  "  numacost ab --vary thp=always,madvise --prepare 'systemctl restart redis' -- \\\n"
	  "      redis-benchmark -q -t set\n"
	  "  numacost ab --metric 'tps=tps: ([0-9.]+)' --metric 'p99=p99: ([0-9.]+)' \\\n"
	  "    --vary scan_size_mb=64,256 -- ./load-test\n" },
	{}
};

const struct subject compare_subject = {
	.commands = commands,
	.flags = flags,
};
