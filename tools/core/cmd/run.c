// SPDX-License-Identifier: GPL-2.0
/* numacost run: the report on the whole machine while a command runs. */
#include <sys/prctl.h>
#include <unistd.h>

#include "core/base/child.h"
#include "core/cmd/options.h"
#include "core/collect/debugfs.h"
#include "core/collect/module.h"
#include "placement/watcher.h"

/* For the faults that a look held up to end in. */
#define AFTERMATH_NS (10 * NS_PER_MS)

static void leave_out(struct watcher *watcher, const struct snapshot *window, struct report *report)
{
	watcher->looks.left_out_ns += GET(window, window)->ns;
	report_leave_out(report, window);
}

/* Between two samples. If a fault may have waited for it, that stretch is left out. */
static bool glance(struct watcher *watcher, struct sampler *sampler, struct report *report)
{
	struct sampler after __cleanup(sampler_free) = {};

	if (!watcher_glance(watcher))
		return false;
	usleep(AFTERMATH_NS / 1000);
	die_on(sampler_peek(sampler, &after));
	if (watcher_got_in_the_way(watcher, &after.window)) {
		leave_out(watcher, &after.window, report);
		sampler_adopt(sampler, &after);
	}
	return true;
}

/* On a busy machine, a fault that waited for a glance can end after its aftermath. */
static bool blames_the_reader(const struct snapshot *window)
{
	return sum_rows(row, window, process, held_count, row->holder_pid == getpid());
}

int cmd_run(const struct options *options)
{
	struct report *report = report_new(&options->selection);
	struct sampler sampler __cleanup(sampler_free) = { .node_costs = options->node_costs };
	struct watcher watcher __cleanup(watcher_free) = { watched_selection(options) };
	struct child child;
	struct output out;
	bool started, ended, glanced = false;
	u64 tick;

	signals_defer();
	output_open_result(&out, options->output, true);
	die_on(module_use(options->probes));
	/* Orphans then stay below us, and the module notes that in their rows. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	report->selection.reaper = getpid();

	watcher_look(&watcher);
	die_on(sampler_next(&sampler));
	/* Ctrl-C may have come while the module loaded. */
	if (!sleep_until(0))
		exit(128 + stop_signal);
	tick = now_ns();
	/* The command's own output must not get into a document that a program will read. */
	started = child_start(&child, options->args,
			      (options->json || options->html) && !out.path ? STDERR_FILENO :
									      STDOUT_FILENO, false);
	if (started) {
		do {
			ended = child_wait(&child, next_tick(&tick, NS_PER_S));
			die_on(sampler_next(&sampler));
			if (glanced && blames_the_reader(&sampler.window))
				leave_out(&watcher, &sampler.window, report);
			else
				report_add(report, &sampler.window);
			watcher_follow(&watcher);
			glanced = !ended && glance(&watcher, &sampler, report);
		} while (!ended);
		watcher_look(&watcher);
		watcher_attach(&watcher, &report->window);
		report_finish(report);
		print_report(&out, options, report);
		output_close(&out);
	}
	report_free(report);
	return child.status;
}
