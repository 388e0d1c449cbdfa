// SPDX-License-Identifier: GPL-2.0
/* numacost run: the report on the time that a command runs. */
#include <sys/prctl.h>

#include "core/base/child.h"
#include "core/cmd/options.h"
#include "core/collect/debugfs.h"

int cmd_run(const struct options *options)
{
	struct report *report = report_new(&options->selection);
	struct sampler sampler __cleanup(sampler_free) = {};
	struct child child;
	struct output out;
	bool started, ended;
	u64 tick;

	signals_defer();
	output_open_result(&out, options->output, true);
	die_on(module_use(options->probes));
	/* Orphans then stay below us, and the module notes that in their rows. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	report->selection.reaper = getpid();

	call_subjects(look, true);
	die_on(sampler_start(&sampler));
	/* Ctrl-C may have come while the module loaded. */
	if (!sleep_until(0))
		exit(128 + stop_signal);
	tick = now_ns();
	/* The command's own output must not get into a document that a program will read. */
	started = child_start(&child, options->args,
			      options->format && !out.path ? STDERR_FILENO : STDOUT_FILENO,
			      STDERR_FILENO, false);
	if (started) {
		do {
			ended = child_wait(&child, next_tick(&tick, NS_PER_S));
			die_on(sampler_next(&sampler));
			if (!ask_subjects(take_sample, &sampler, report, ended))
				report_add(report, &sampler.window);
		} while (!ended);
		call_subjects(look, false);
		die_on(ask_subjects(attach, &report->window));
		report_finish(report);
		print_report(&out, options, report);
		output_close(&out);
	}
	report_free(report);
	return child.status;
}
