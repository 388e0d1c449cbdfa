// SPDX-License-Identifier: GPL-2.0
/* numacost run: the report on the whole machine while a command runs. */
#include <sys/prctl.h>
#include <unistd.h>

#include "base/child.h"
#include "cmd/options.h"
#include "collect/module.h"
#include "model/report.h"

int cmd_run(const struct options *options)
{
	struct report *report = report_new(&options->selection);
	struct sampler sampler = {};
	struct child child;
	struct output out;
	bool started, ended;
	u64 tick;

	signals_defer();
	output_open(&out, options->output, true);
	module_use(options->probes);
	/* Orphans then stay below us, and the module notes that in their rows. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	report->selection.reaper = getpid();

	sampler_next(&sampler);
	tick = now_ns();
	/* The command's own output must not get into a document that a program will read. */
	started = child_start(&child, options->args,
			      (options->json || options->html) && !out.path ? STDERR_FILENO :
									      STDOUT_FILENO, false);
	if (started) {
		do {
			tick = next_tick(tick, NS_PER_S);
			ended = child_wait(&child, tick);
			report_add(report, sampler_next(&sampler));
		} while (!ended);
		report_finish(report);
		print_report(&out, options, report);
		output_close(&out);
	}
	sampler_free(&sampler);
	report_free(report);
	return child.status;
}
