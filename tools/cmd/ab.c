// SPDX-License-Identifier: GPL-2.0
/* numacost ab: runs a command under each setting in turn, and compares. */
#include <argz.h>
#include <errno.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/child.h"
#include "cmd/options.h"
#include "collect/debugfs.h"
#include "collect/knobs.h"
#include "collect/module.h"
#include "collect/scores.h"
#include "collect/system.h"
#include "render/render.h"

#define BAR_WIDTH 30

struct ab {
	struct experiment experiment;
	enum knob_id knob_ids[MAX_FACTORS];
	char *placeholder;	/* of the sweep, in the command; or NULL */
	regex_t regex, *metric;
	size_t planned_runs;
	u64 start_ns;
	bool failed;
};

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
	experiment->probed = options->probed;
	experiment->nr_knobs = options->vary.count;
	if (!experiment->nr_knobs)
		die("say what to compare, such as --vary numa_balancing=0,1 or --vary thp=always,madvise");
	for (size_t i = 0; i < experiment->nr_knobs; i++) {
		parse_factor(&experiment->knobs[i], "--vary", options->vary.items[i]);
		ab->knob_ids[i] = check_knob(&experiment->knobs[i]);
		if (i && ab->knob_ids[i] == ab->knob_ids[0])
			die("--vary names %s twice", experiment->knobs[i].name);
	}
	if (options->param) {
		parse_factor(&experiment->sweep, "--param", options->param);
		ab->placeholder = aprintf("{%s}", experiment->sweep.name);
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

static void show_progress(const struct ab *ab, bool done)
{
	size_t runs = ab->experiment.nr_runs, filled = BAR_WIDTH * runs / MAX(ab->planned_runs, 1);
	u64 left_s =
		runs ? (now_ns() - ab->start_ns) / runs * (ab->planned_runs - runs) / NS_PER_S : 0;
	char bar[BAR_WIDTH + 1] = {};

	if (!isatty(STDERR_FILENO)) {
		if (!done)
			fprintf(stderr, "numacost: run %zu of %zu\n", runs + 1, ab->planned_runs);
		return;
	}
	memset(bar, '#', filled);
	if (done)
		fprintf(stderr, "\r%*s\r", WIDTH - 1, "");
	else
		fprintf(stderr, "\r[%-*s] run %zu of %zu%-24s", BAR_WIDTH, bar, runs + 1,
			ab->planned_runs,
			runs ? phrase(", %llu:%02llu left", left_s / 60, left_s % 60).s : "");
}

/* Called with -1 before a run and 1 after it, which leaves the difference. */
static void add_vmstat(struct run *run, int sign)
{
	for (enum activity_id id = 0; id < NR_ACTIVITIES; id++)
		for_each_in(counter, activities[id].counters)
			run->activity[id] += *counter ? sign * (double)system_vmstat(*counter) : 0;
}

/* Returns its wall time. */
static u64 execute(const struct ab *ab, struct run *run, int output)
{
	char *words __free = NULL, **argv __free = NULL;
	const struct experiment *experiment = &ab->experiment;
	struct child child;
	size_t size;
	u64 ns;

	if (argz_create(experiment->command, &words, &size) ||
	    argz_replace(&words, &size, ab->placeholder ?: "",
			 experiment->sweep.levels[run->level], NULL))
		must(NULL);
	argv = must(calloc(argz_count(words, size) + 1, sizeof(*argv)));
	argz_extract(words, size, argv);
	add_vmstat(run, -1);
	ns = now_ns();
	if (child_start(&child, argv, output, true))
		child_wait(&child, FOREVER);
	else if (!experiment->nr_runs)
		exit(EXIT_ERROR);
	ns = now_ns() - ns;
	add_vmstat(run, 1);
	run->status = child.status;
	return ns;
}

/* Takes @output over. */
static void score(struct ab *ab, struct run *run, int output, u64 ns)
{
	struct lines *lines;
	char last[200] = "";
	const char *line;

	lseek(output, 0, SEEK_SET);
	lines = lines_from_fd(output, "output");
	if (run->status) {
		while ((line = lines_next_text(lines)))
			if (*line)
				COPY(last, line);
		if (!stop_signal) {
			show_progress(ab, true);
			warn("the command failed with status %d: %s", run->status, last);
			ab->failed = true;
		}
	} else if (!scores_read(lines, ab->metric, &run->scores)) {
		struct score *wall = scores_add(&run->scores, "wall time", "s");

		wall->outcome = SCORED;
		wall->value = ns / 1e9;
	}
	lines_close(lines);
}

static void run_once(struct ab *ab, struct run run)
{
	struct experiment *experiment = &ab->experiment;
	int output = memfd_create("numacost-ab", MFD_CLOEXEC);
	struct sampler sampler __cleanup(sampler_free) = {};
	struct summary summary;
	u64 ns;

	if (output < 0)
		die("cannot keep the command's output: %s", strerror(errno));
	show_progress(ab, false);
	for (size_t i = 0; i < experiment->nr_knobs; i++)
		die_on(knob_set(ab->knob_ids[i], experiment_level(experiment, run.setting, i)));
	if (run.probed)
		die_on(sampler_next(&sampler));
	ns = execute(ab, &run, output);
	run.activity[ACTIVITY_STALL] = NAN;
	if (run.probed) {
		die_on(sampler_next(&sampler));
		summarize(&summary, &sampler.window);
		if (has(&summary, FIGURE_HINTS))
			run.activity[ACTIVITY_STALL] = summary.stall.total_ns;
	}
	score(ab, &run, output, ns);
	if (!stop_signal || !run.status)
		*push(experiment->runs, experiment->nr_runs) = run;
}

/* Rounds go through the settings forwards and backwards in turn, so that drift cancels. */
static void run_rounds(struct ab *ab, u64 rounds, enum run_kind kind, bool probed)
{
	size_t settings = experiment_settings(&ab->experiment);

	for (u64 round = 0; round < rounds; round++)
		for (size_t level = 0; level < ab->experiment.sweep.count; level++)
			for (size_t i = 0; i < settings && sleep_until(0); i++)
				run_once(ab, (struct run) { round % 2 ? settings - 1 - i : i, level,
							    kind, probed });
}

/* Sets the probes as scored runs need them. False if there is no module to measure with. */
static bool prepare_module(struct experiment *experiment)
{
	struct sampler sampler __cleanup(sampler_free) = {};
	char *obstacle __free = NULL;

	die_on(experiment->probed ? module_use("default") : module_load(&obstacle));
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

static void run_all(struct ab *ab, const struct options *options)
{
	struct experiment *experiment = &ab->experiment;
	bool extra = prepare_module(experiment) && !options->probed;

	ab->planned_runs = (options->warmup + options->runs + extra) * experiment->sweep.count *
			   experiment_settings(experiment);
	ab->start_ns = now_ns();
	run_rounds(ab, options->warmup, RUN_WARMUP, options->probed);
	run_rounds(ab, options->runs, RUN_SCORE, options->probed);
	if (extra && !stop_signal) {
		die_on(probes_hold("default"));
		run_rounds(ab, 1, RUN_STALL, true);
	}
	probes_release();
	show_progress(ab, true);
}

int cmd_ab(const struct options *options)
{
	static struct ab ab;
	struct output out;

	plan(&ab, options);
	signals_defer();
	output_open(&out, options->output, true);
	die_on(knobs_begin());
	system_describe(&ab.experiment.machine);
	run_all(&ab, options);
	knobs_restore();

	ab.experiment.interrupted = stop_signal;
	out.markdown = options->markdown;
	(options->json ? render_experiment_json : render_experiment)(&out, &ab.experiment);
	output_close(&out);
	experiment_free(&ab.experiment);
	free(ab.placeholder);
	if (stop_signal)
		return 128 + stop_signal;
	return ab.failed ? EXIT_FINDING : 0;
}
