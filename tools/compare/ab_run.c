// SPDX-License-Identifier: GPL-2.0
/* Runs an experiment. Each run applies its setup, runs the command, and reads the scores. */
#include <argz.h>
#include <sys/mman.h>

#include "compare/ab.h"
#include "core/collect/debugfs.h"
#include "loader/loader.h"

#define PARAM_VARIABLE "NUMACOST_PARAM"

const struct activity activities[] = {
	{ "hint_faults", ">HINT FAULTS", { "\nnuma_hint_faults " } },
	{ "pages_migrated", ">PAGES MOVED", { "\npgmigrate_success " } },
	{ "thp_faults", ">THP FAULTS", { "\nthp_fault_alloc ", "\nthp_fault_fallback " } },
	{ "stall_ns", ">STALL" },
	{ "cost_ns", ">COST" },
};

/* Called with -1 before a run and 1 after it, which leaves the difference. */
static void add_vmstat(struct run *run, int sign)
{
	for (enum activity_id id = 0; id < ACTIVITY_STALL; id++)
		for (const char *const *label = activities[id].labels; *label; label++)
			run->activity[id] += sign * (double)system_number("/proc/vmstat", *label);
}

struct finished {
	int status;
	u64 ns;
	struct lines *output;
};

/* Runs @command, with @value in place of the parameter's placeholder. */
static struct finished execute(const struct experiment *ab, char *const *command, const char *value)
{
	char *words __free = NULL, **argv __free = NULL;
	int fd = memfd_create("numacost-ab", MFD_CLOEXEC);
	struct child child;
	size_t size;
	u64 ns;

	if (fd < 0)
		die("cannot keep the command's output: %s", strerror(errno));
	if (argz_create(command, &words, &size) ||
	    argz_replace(&words, &size, ab->placeholder ?: "", value, NULL))
		must(NULL);
	argv = must(calloc(argz_count(words, size) + 1, sizeof(*argv)));
	argz_extract(words, size, argv);
	ns = now_ns();
	if (child_start(&child, argv, fd, fd, true))
		child_wait(&child, FOREVER);
	else if (!ab->nr_runs)
		exit(EXIT_ERROR);
	ns = now_ns() - ns;
	lseek(fd, 0, SEEK_SET);
	return (struct finished) { child.status, ns, lines_from_fd(fd, "the command's output") };
}

static struct phrase last_line(struct lines *output)
{
	struct phrase last = {};
	const char *line;

	while ((line = lines_next_text(output)))
		if (*line)
			last = phrase("%.200s", line);
	return last;
}

/* The parameter reaches the shell in a variable, so that none of it is taken for a command. */
static bool prepare(struct experiment *ab, const struct run *run)
{
	struct finished shell;

	if (!ab->prepare)
		return true;
	setenv(PARAM_VARIABLE, run->param, 1);
	shell = execute(ab, (char *[]) { "/bin/sh", "-c", (char *)ab->prepare, NULL },
			"${" PARAM_VARIABLE "}");
	unsetenv(PARAM_VARIABLE);
	if (shell.status && !stop_signal)
		ab->error = error_new("--prepare failed with status %d, so further runs would not be alike: %s",
				      shell.status, last_line(shell.output).s);
	lines_close(shell.output);
	return !shell.status;
}

/* A command that prints no known score is scored by its wall time. */
static void read_scores(struct experiment *ab, struct run *run, const struct finished *command)
{
	if (run->status && !stop_signal) {
		progress_clear();
		warn("the command failed with status %d: %s", run->status,
		     last_line(command->output).s);
	} else if (!run->status && !scores_read(command->output, &chosen_metrics, &run->scores)) {
		scores_add(&run->scores, WALL_TIME, "s", command->ns / 1e9);
	}
	ab->error = lines_finish(command->output, !*command->output->error);
}

/* As the kernel gives them back, which may be in another form than they were written in. */
static char *read_varied(const struct experiment *ab)
{
	char *values = NULL;

	for_each(varied, ab->varied, ab->nr_varied) {
		char *value __free = knob_read(&varied->knob);

		append(&values, "\n", "%s", value ?: "");
	}
	return values;
}

/* During a run, someone else may write a setting, load the module, or switch its probes. */
static bool was_disturbed(const struct experiment *ab, const struct run *run,
			  const struct snapshot *window, const char *as_set)
{
	char *now __free = read_varied(ab);

	if (!same(now, as_set))
		return true;
	if (ab->no_module)
		return system_has(PATH_MODULE);
	return GET(window, window)->probe_changes ||
	       same(GET(window, module)->probes, "none") == run->probed;
}

static void run_once(struct experiment *ab, size_t setup, const char *param, enum run_kind kind)
{
	struct run run = { setup, param, kind, ab->probed || kind == RUN_STALL };
	struct sampler sampler __cleanup(sampler_free) = {};
	char *as_set __free = NULL;
	struct finished command;
	struct summary summary;

	progress_show(&ab->progress, ab->nr_runs);
	for_each(varied, ab->varied, ab->nr_varied)
		die_on(knob_set(varied->name, value_in(varied, run.setup)));
	as_set = read_varied(ab);
	if (!prepare(ab, &run))
		return;
	if (!ab->no_module)
		die_on(sampler_next(&sampler));
	if (!sleep_until(0))
		return;
	add_vmstat(&run, -1);
	command = execute(ab, ab->command, run.param);
	add_vmstat(&run, 1);
	if (!ab->no_module)
		die_on(sampler_next(&sampler) ?: ask_subjects(attach, &sampler.window));

	reconcile_machine(&sampler.window);
	summarize(&summary, &sampler.window);
	run.activity[ACTIVITY_STALL] =
		run.probed && has(&summary, FIGURE_HINTS) ? (double)summary.stall.total_ns : NAN;
	run.activity[ACTIVITY_COST] = run.probed && has(&summary, FIGURE_HINTS | FIGURE_COST) ?
				      (double)summary.stall.cost_ns : NAN;
	run.status = command.status;
	run.disturbed = was_disturbed(ab, &run, &sampler.window, as_set);
	read_scores(ab, &run, &command);
	if (ab->error || (stop_signal && run.status)) {
		free(run.scores.items);
		return;
	}
	ab->failed |= run.status || (run.disturbed && run.kind != RUN_WARMUP);
	if (run.probed && run.kind != RUN_WARMUP && !run.disturbed) {
		for_each(earlier, ab->runs, ab->nr_runs)
			if (earlier->setup == run.setup && earlier->param == run.param)
				snapshot_free(&earlier->window);
		run.window = sampler.window;
		sampler.window = (struct snapshot) {};
	}
	*push(ab->runs, ab->nr_runs) = run;
}

/* Sets the probes as the scored runs need them, unless there is no module to measure with. */
static void prepare_module(struct experiment *ab)
{
	struct sampler sampler __cleanup(sampler_free) = {};

	die_on(ab->probed ? module_use("default") : module_try("none", &ab->no_module));
	if (ab->no_module)
		return;
	if (!ab->probed)
		die_on(knob_set("probes", "none"));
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
				run_once(ab, round % 2 ? ab->nr_setups - 1 - i : i, *param, kind);
}

void ab_run(struct experiment *ab)
{
	size_t cases = ab->param.count * ab->nr_setups;
	bool stall_round;

	prepare_module(ab);
	/* With the probes off for the scores, it takes one more round to measure the stall. */
	stall_round = !ab->no_module && !ab->probed;
	ab->progress = (struct progress) {
		"run", (ab->warmup_rounds + ab->scored_rounds + stall_round) * cases, now_ns(),
	};
	run_rounds(ab, ab->warmup_rounds, RUN_WARMUP);
	run_rounds(ab, ab->scored_rounds, RUN_SCORE);
	if (stall_round && !stop_signal && !ab->error) {
		progress_clear();
		die_on(module_hold("default,fates"));
		run_rounds(ab, 1, RUN_STALL);
	}
	ab->interrupted = stop_signal || ab->error;
	probes_release();
	progress_clear();
}
