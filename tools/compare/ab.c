// SPDX-License-Identifier: GPL-2.0
/* numacost ab: runs a command under each setting in turn, and compares. */
#include "compare/compare.h"
#include "core/base/child.h"
#include "core/collect/debugfs.h"
#include "core/collect/system.h"
#include "loader/loader.h"
#include "thp/thp.h"

/* What the flags say, as it was typed. */
static struct {
	struct values vary;
	const char *param, *metric, *prepare;
	u64 runs, warmup;
	bool probed, markdown;
} given = { .runs = 5, .warmup = 1 };

const struct flag ab_flags[] = {
	{ "markdown", 0, FORMAT, &given.markdown, "ab", NULL, "write Markdown, for a bug report" },
	{ "vary", 0, VALUES, &given.vary, "ab", "KNOB=A,B",
	  "numa_balancing or thp; give both to cross them" },
	{ "param", 0, TEXT, &given.param, "ab", "NAME=A,B",
	  "repeat with {NAME} in COMMAND set to each value" },
	{ "prepare", 0, TEXT, &given.prepare, "ab", "CMD",
	  "run this shell command before each run, unmeasured" },
	{ "runs", 0, COUNT, &given.runs, "ab", "N", "scored runs of each case (5)" },
	{ "warmup", 0, NUMBER, &given.warmup, "ab", "N",
	  "unscored runs of each case before them (1)" },
	{ "metric", 0, TEXT, &given.metric, "ab", "REGEX",
	  "score by the number that its first group matches" },
	{ "probed", 0, FLAG, &given.probed, "ab", NULL,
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

static enum knob_id find_knob(const char *name)
{
	for (enum knob_id id = 0; id < NR_KNOBS; id++)
		if (knobs[id].values && same(knobs[id].name, name))
			return id;
	die("--vary knows numa_balancing and thp, not '%s'", name);
}

static void plan_varied(struct experiment *ab, const char *text)
{
	struct variable *varied = &ab->varied[ab->nr_varied++];
	const struct machine_row *machine = GET(&ab->machine, machine);
	const struct knob *knob;

	parse_variable(varied, "--vary", text);
	varied->knob = find_knob(varied->name);
	knob = &knobs[varied->knob];
	if (varied->count < 2)
		die("--vary %s needs two values to compare", knob->name);
	for_each(value, varied->values, varied->count) {
		if (!list_has(knob->values, *value))
			die("%s takes %s, not '%s'", knob->name, knob->values, *value);
		if (varied->knob == KNOB_BALANCING && same(*value, "2") &&
		    !*slow_nodes(&ab->machine).s)
			warn("this machine has no slower memory tier, so numa_balancing=2 balances nothing");
	}
	if (!system_has(knob->path))
		die("%s cannot be varied: this kernel lacks %s", knob->name, knob->option);
	if (varied > ab->varied && varied->knob == ab->varied->knob)
		die("--vary names %s twice", knob->name);
	if (varied->knob == KNOB_THP && !thp_rules_any(machine))
		die("varying thp would change nothing: it applies only to the sizes that are set to inherit, and none is; try: echo inherit > " PATH_THP "/hugepages-%llukB/enabled",
		    machine->thp_size / 1024);
	ab->varies_thp |= varied->knob == KNOB_THP;
	varied->stride = ab->nr_setups;
	ab->nr_setups *= varied->count;
}

static void plan_param(struct experiment *ab, const char *text)
{
	ab->param.count = 0;
	parse_variable(&ab->param, "--param", text);
	ab->placeholder = aprintf("{%s}", ab->param.name);
	for (char *const *word = ab->command; *word; word++)
		if (strstr(*word, ab->placeholder))
			return;
	if (!strstr(ab->prepare ?: "", ab->placeholder))
		die("the command has no %s for --param to fill in", ab->placeholder);
}

static void plan_metric(struct experiment *ab, const char *text)
{
	static regex_t metric;
	int err = regcomp(&metric, text, REG_EXTENDED);
	char problem[128];

	regerror(err, &metric, problem, sizeof(problem));
	if (err)
		die("--metric '%s': %s", text, problem);
	ab->metric = &metric;
}

static void plan(struct experiment *ab, const struct options *options)
{
	*ab = (struct experiment) {
		options->args, given.prepare, .nr_setups = 1, .param = { NULL, { "" }, 1 },
		.probed = given.probed,
	};
	if (!given.vary.count)
		die("say what to compare, such as --vary numa_balancing=0,1 or --vary thp=always,madvise");
	if (given.vary.count > MAX_VARIED)
		die("--vary can be given at most twice");
	system_describe(&ab->machine);
	die_on(ask_subjects(attach, &ab->machine));
	for_each(text, given.vary.items, given.vary.count)
		plan_varied(ab, *text);
	if (given.param)
		plan_param(ab, given.param);
	if (given.metric)
		plan_metric(ab, given.metric);
}

/* Sets the probes as the scored runs need them, unless there is no module to measure with. */
static void prepare_module(struct experiment *ab)
{
	struct sampler sampler __cleanup(sampler_free) = {};

	die_on(ab->probed ? module_use("default") : module_try("none", &ab->no_module));
	if (ab->no_module)
		return;
	if (!ab->probed)
		die_on(knob_set(KNOB_PROBES, "none"));
	/* If the module cannot be read, fail before the runs rather than after them. */
	die_on(sampler_next(&sampler));
	if (!ab->probed && !same(GET(&sampler.last, module)->probes, "none"))
		die("another reader is holding probes on; end it, or score with them: --probed");
}

/* Rounds go through the setups forwards and backwards in turn, so that drift cancels. */
static void run_rounds(struct experiment *ab, u64 rounds, enum run_kind kind)
{
	for (u64 round = 0; round < rounds; round++)
		for_each(param, ab->param.values, ab->param.count)
			for (size_t i = 0; i < ab->nr_setups && !ab->error && sleep_until(0); i++)
				ab_run(ab, round % 2 ? ab->nr_setups - 1 - i : i, *param, kind);
}

static void run_all(struct experiment *ab)
{
	/* With the probes off for the scores, it takes one more round to measure the stall. */
	bool stall_round = !ab->no_module && !ab->probed;
	u64 rounds = given.warmup + given.runs + stall_round;
	size_t cases = ab->param.count * ab->nr_setups;

	ab->progress = (struct progress) { "run", rounds * cases, now_ns() };
	run_rounds(ab, given.warmup, RUN_WARMUP);
	run_rounds(ab, given.runs, RUN_SCORE);
	if (stall_round && !stop_signal && !ab->error) {
		die_on(probes_hold("default,fates"));
		run_rounds(ab, 1, RUN_STALL);
	}
	ab->interrupted = stop_signal || ab->error;
	probes_release();
	progress_clear();
}

int cmd_ab(const struct options *options)
{
	static struct experiment ab;
	struct output out;

	plan(&ab, options);
	signals_defer();
	output_open_result(&out, options->output, true);
	out.markdown = given.markdown;
	die_on(knobs_begin());
	/* That may have restored settings, so look at the machine again. */
	system_describe(&ab.machine);
	prepare_module(&ab);
	run_all(&ab);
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
