// SPDX-License-Identifier: GPL-2.0
/* One run: sets the knobs, prepares, measures, and reads the score. */
#include <argz.h>
#include <errno.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/child.h"
#include "compare/trial.h"
#include "core/collect/debugfs.h"
#include "compare/scores.h"
#include "core/collect/system.h"
#include "core/model/reconcile.h"

#define PARAM_VARIABLE "NUMACOST_PARAM"

/* Called with -1 before a run and 1 after it, which leaves the difference. */
static void add_vmstat(struct run *run, int sign)
{
	for (enum activity_id id = 0; id < NR_ACTIVITIES; id++)
		for_each_in(counter, activities[id].counters)
			run->activity[id] += *counter ? sign * (double)system_vmstat(*counter) : 0;
}

struct finished {
	int status;
	u64 ns;
	struct lines *output;
};

/* Runs @command, with @value in place of the sweep's placeholder. */
static struct finished execute(const struct ab *ab, char *const *command, const char *value)
{
	char *words __free = NULL, **argv __free = NULL;
	int output = memfd_create("numacost-ab", MFD_CLOEXEC);
	struct child child;
	size_t size;
	u64 ns;

	if (output < 0)
		die("cannot keep the command's output: %s", strerror(errno));
	if (argz_create(command, &words, &size) ||
	    argz_replace(&words, &size, ab->placeholder ?: "", value, NULL))
		must(NULL);
	argv = must(calloc(argz_count(words, size) + 1, sizeof(*argv)));
	argz_extract(words, size, argv);
	ns = now_ns();
	if (child_start(&child, argv, output, true))
		child_wait(&child, FOREVER);
	else if (!ab->experiment.nr_runs)
		exit(EXIT_ERROR);
	ns = now_ns() - ns;
	lseek(output, 0, SEEK_SET);
	return (struct finished) { child.status, ns, lines_from_fd(output, "the command's output") };
}

static struct phrase last_words(struct lines *output)
{
	struct phrase last = {};
	const char *line;

	while ((line = lines_next_text(output)))
		if (*line)
			last = phrase("%.200s", line);
	return last;
}

/* The value reaches the shell in a variable, so that none of it is taken for a command. */
static bool prepare(struct ab *ab, const struct run *run)
{
	const struct experiment *experiment = &ab->experiment;
	struct finished shell;

	if (!experiment->prepare)
		return true;
	setenv(PARAM_VARIABLE, experiment->sweep.levels[run->level], 1);
	shell = execute(ab, (char *[]) { "/bin/sh", "-c", (char *)experiment->prepare, NULL },
			"${" PARAM_VARIABLE "}");
	unsetenv(PARAM_VARIABLE);
	if (shell.status && !stop_signal)
		ab->error = error_new("--prepare failed with status %d, so further runs would not be alike: %s",
				      shell.status, last_words(shell.output).s);
	lines_close(shell.output);
	return !shell.status;
}

static void score(struct ab *ab, struct run *run, const struct finished *command)
{
	if (run->status && !stop_signal) {
		progress_clear();
		warn("the command failed with status %d: %s", run->status,
		     last_words(command->output).s);
	} else if (!run->status && !scores_read(command->output, ab->metric, &run->scores)) {
		struct score *wall = scores_add(&run->scores, "wall time", "s");

		wall->outcome = SCORED;
		wall->value = command->ns / 1e9;
	}
	ab->error = lines_finish(command->output, !*command->output->error);
}

/* Anyone can write a parameter or a knob, and an earlier release's reader holds probes unasked. */
static bool was_disturbed(const struct ab *ab, const struct run *run, const struct snapshot *window)
{
	const struct experiment *experiment = &ab->experiment;

	for (size_t i = 0; i < experiment->nr_knobs; i++)
		if (!system_setting_is(knobs[ab->knob_ids[i]].path,
				       experiment_level(experiment, run->setting, i)))
			return true;
	if (!ab->has_module)
		return system_has(PATH_MODULE);
	return GET(window, window)->probe_changes ||
	       same(GET(window, module)->probes, "none") == run->probed;
}

void trial_run(struct ab *ab, struct run run)
{
	struct experiment *experiment = &ab->experiment;
	struct sampler sampler __cleanup(sampler_free) = { .node_costs = ab->node_costs };
	struct finished command;
	struct summary summary;

	progress_show(&ab->progress, experiment->nr_runs);
	for (size_t i = 0; i < experiment->nr_knobs; i++)
		die_on(knob_set(ab->knob_ids[i], experiment_level(experiment, run.setting, i)));
	if (!prepare(ab, &run))
		return;
	if (ab->has_module)
		die_on(sampler_next(&sampler));
	if (!sleep_until(0))
		return;
	add_vmstat(&run, -1);
	command = execute(ab, experiment->command, experiment->sweep.levels[run.level]);
	add_vmstat(&run, 1);
	if (ab->has_module)
		die_on(sampler_next(&sampler));

	reconcile_machine(&sampler.window);
	summarize(&summary, &sampler.window);
	run.activity[ACTIVITY_STALL] =
		run.probed && has(&summary, FIGURE_HINTS) ? (double)summary.stall.total_ns : NAN;
	run.activity[ACTIVITY_COST] = run.probed && has(&summary, FIGURE_HINTS | FIGURE_COST) ?
				      (double)summary.stall.cost_ns : NAN;
	run.status = command.status;
	run.disturbed = was_disturbed(ab, &run, &sampler.window);
	score(ab, &run, &command);
	if (ab->error || (stop_signal && run.status)) {
		free(run.scores.items);
		return;
	}
	ab->failed |= run.status || (run.disturbed && run.kind != RUN_WARMUP);
	if (run.probed && run.kind != RUN_WARMUP && !run.disturbed)
		experiment_explain(experiment, &run, &sampler.window);
	*push(experiment->runs, experiment->nr_runs) = run;
}
