// SPDX-License-Identifier: GPL-2.0
/* numacost ab: runs a command under each setting in turn, and compares. */
#include "core/base/child.h"
#include "core/cmd/options.h"
#include "compare/trial.h"
#include "core/collect/debugfs.h"
#include "core/collect/module.h"
#include "nodes/node_costs.h"
#include "core/collect/system.h"
#include "thp/thp.h"
#include "core/render/render.h"

/* NAME=A,B,... The text is a command-line argument, so it lasts and may be cut up. */
static void parse_factor(struct factor *factor, const char *flag, const char *text)
{
	char *rest = (char *)text, *level;

	if (!strchr(text, '=') || *text == '=')
		die("%s takes NAME=VALUE,VALUE, not '%s'", flag, text);
	factor->name = strsep(&rest, "=");
	while ((level = strsep(&rest, ","))) {
		if (!*level || factor->count == MAX_LEVELS)
			die("%s %s takes 1 to %d values, none of them empty", flag, factor->name,
			    MAX_LEVELS);
		for (size_t i = 0; i < factor->count; i++)
			if (same(factor->levels[i], level))
				die("%s %s has the value '%s' twice", flag, factor->name, level);
		factor->levels[factor->count++] = level;
	}
}

static enum knob_id check_knob(const struct factor *factor)
{
	for (enum knob_id id = 0; id < NR_KNOBS; id++) {
		const struct knob *knob = &knobs[id];

		if (!knob->values || !same(knob->name, factor->name))
			continue;
		if (factor->count < 2)
			die("--vary %s needs two values to compare", knob->name);
		for (size_t i = 0; i < factor->count; i++)
			if (!list_has(knob->values, factor->levels[i]))
				die("%s takes %s, not '%s'", knob->name, knob->values,
				    factor->levels[i]);
		if (!system_has(knob->path))
			die("%s cannot be varied: this kernel lacks %s", knob->name, knob->option);
		return id;
	}
	die("--vary knows numa_balancing and thp, not '%s'", factor->name);
}

static void plan(struct ab *ab, const struct options *options)
{
	struct experiment *experiment = &ab->experiment;
	bool used = false;
	int err;

	experiment->command = options->args;
	experiment->prepare = options->prepare;
	experiment->probed = options->probed;
	experiment->nr_knobs = options->vary.count;
	if (!experiment->nr_knobs)
		die("say what to compare, such as --vary numa_balancing=0,1 or --vary thp=always,madvise");
	if (experiment->nr_knobs > MAX_FACTORS)
		die("--vary can be given at most twice");
	for (size_t i = 0; i < experiment->nr_knobs; i++) {
		parse_factor(&experiment->knobs[i], "--vary", options->vary.items[i]);
		ab->knob_ids[i] = check_knob(&experiment->knobs[i]);
		if (i && ab->knob_ids[i] == ab->knob_ids[0])
			die("--vary names %s twice", experiment->knobs[i].name);
	}
	if (options->param) {
		parse_factor(&experiment->sweep, "--param", options->param);
		ab->placeholder = aprintf("{%s}", experiment->sweep.name);
		used = options->prepare && strstr(options->prepare, ab->placeholder);
		for (char *const *word = options->args; *word; word++)
			used |= !!strstr(*word, ab->placeholder);
		if (!used)
			die("the command has no %s for --param to fill in", ab->placeholder);
	} else {
		experiment->sweep = (struct factor) { .levels = { "" }, .count = 1 };
	}
	if (options->metric) {
		char problem[128];

		err = regcomp(&ab->regex, options->metric, REG_EXTENDED);
		regerror(err, &ab->regex, problem, sizeof(problem));
		if (err)
			die("--metric '%s': %s", options->metric, problem);
		ab->metric = &ab->regex;
	}
}

/* Rounds go through the settings forwards and backwards in turn, so that drift cancels. */
static void run_rounds(struct ab *ab, u64 rounds, enum run_kind kind, bool probed)
{
	size_t settings = experiment_settings(&ab->experiment);

	for (u64 round = 0; round < rounds; round++)
		for (size_t level = 0; level < ab->experiment.sweep.count; level++)
			for (size_t i = 0; i < settings && !ab->error && sleep_until(0); i++)
				trial_run(ab, (struct run) { round % 2 ? settings - 1 - i : i, level,
							     kind, probed });
}

/* Sets the probes as scored runs need them. False if there is no module to measure with. */
static bool prepare_module(struct experiment *experiment)
{
	struct sampler sampler __cleanup(sampler_free) = {};
	char *obstacle __free = NULL;

	die_on(experiment->probed ? module_use("default") : module_try("none", &obstacle));
	if (obstacle) {
		COPY(experiment->no_stall, obstacle);
		return false;
	}
	if (!experiment->probed)
		die_on(knob_set(KNOB_PROBES, "none"));
	/* Fail now, rather than after the runs. */
	die_on(sampler_next(&sampler));
	if (!experiment->probed && !same(GET(&sampler.last, module)->probes, "none"))
		die("another reader is holding probes on; end it, or score with them: --probed");
	return true;
}

/* The module of an earlier release has no such group, and the runs do without. */
static struct error *hold_fates(void)
{
	return system_has(PATH_DEBUGFS "/numacost/hold/fates") ? probes_hold("fates") : NULL;
}

static void run_all(struct ab *ab, const struct options *options)
{
	struct experiment *experiment = &ab->experiment;
	bool extra;

	ab->has_module = prepare_module(experiment);
	extra = ab->has_module && !options->probed;
	ab->progress = (struct progress) { "run", .start_ns = now_ns() };
	ab->progress.steps = (options->warmup + options->runs + extra) * experiment->sweep.count *
			     experiment_settings(experiment);
	run_rounds(ab, options->warmup, RUN_WARMUP, options->probed);
	run_rounds(ab, options->runs, RUN_SCORE, options->probed);
	if (extra && !stop_signal && !ab->error) {
		die_on(probes_hold("default") ?: hold_fates());
		run_rounds(ab, 1, RUN_STALL, true);
	}
	probes_release();
	progress_clear();
}

static void warn_of_idle_mode(const struct ab *ab)
{
	const struct experiment *experiment = &ab->experiment;

	for (size_t i = 0; i < experiment->nr_knobs; i++)
		for_each(level, experiment->knobs[i].levels, experiment->knobs[i].count)
			if (ab->knob_ids[i] == KNOB_BALANCING && same(*level, "2") &&
			    !*slow_nodes(&experiment->machine).s)
				warn("this machine has no slower memory tier, so numa_balancing=2 balances nothing");
}

int cmd_ab(const struct options *options)
{
	const struct machine_row *machine;
	static struct ab ab;
	struct output out;

	plan(&ab, options);
	signals_defer();
	output_open_result(&out, options->output, true);
	die_on(knobs_begin());
	system_describe(&ab.experiment.machine);
	ab.node_costs = options->node_costs;
	die_on(node_costs_attach(ab.node_costs, &ab.experiment.machine));
	machine = GET(&ab.experiment.machine, machine);
	if (experiment_varies_thp(&ab.experiment) && !thp_rules_any(machine))
		die("varying thp would change nothing: it rules only the sizes that are set to inherit, and none is; try: echo inherit > " PATH_THP "/hugepages-%llukB/enabled",
		    machine->thp_size / 1024);
	warn_of_idle_mode(&ab);
	run_all(&ab, options);
	knobs_restore();

	if (!ab.experiment.nr_runs)
		die_on(ab.error);
	ab.experiment.interrupted = stop_signal || ab.error;
	out.markdown = options->markdown;
	(options->json ? render_experiment_json : render_experiment)(&out, &ab.experiment);
	output_close(&out);
	experiment_free(&ab.experiment);
	free(ab.placeholder);
	die_on(ab.error);
	if (stop_signal)
		return 128 + stop_signal;
	return ab.failed ? EXIT_FINDING : 0;
}
