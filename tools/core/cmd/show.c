// SPDX-License-Identifier: GPL-2.0
/* numacost show: the report since the module's load, or one per interval. */
#include "core/base/child.h"
#include "core/cmd/options.h"
#include "core/collect/debugfs.h"

/* With no interval, a subject that has looked at the machine goes on watching it for so long. */
#define WATCH_NS (2 * NS_PER_S)

static bool is_monitoring(const struct options *options)
{
	return options->format && options->format->monitoring;
}

/* In the form that the flags ask for. Returns the exit status. */
int print_report(const struct output *out, const struct options *options,
		 const struct report *report)
{
	die_on(report->error);
	if (options->format)
		options->format->render(out, report);
	else if (options->brief || (out->terminal && !options->full))
		render_brief(out, report);
	else
		render_text(out, report);
	return report->status;
}

/* Takes the next report's sample, with the looks on either side of it. False after a signal. */
static bool take_sample(struct sampler *sampler, u64 interval_ns, u64 *tick)
{
	if (!interval_ns) {
		die_on(sampler_next(sampler));
		if (ask_subjects(look, true))
			call_subjects(idle, now_ns() + WATCH_NS);
		return true;
	}
	if (ask_subjects(look, true)) {
		die_on(sampler_next(sampler));
		*tick = now_ns();
	}
	next_tick(tick, interval_ns);
	call_subjects(idle, *tick);
	if (!sleep_until(*tick))
		return false;
	die_on(sampler_next(sampler));
	call_subjects(look, false);
	return true;
}

/* Each time, the file is replaced by one with all that has been counted. */
static void write_totals(const struct options *options, struct sampler *sampler)
{
	struct report *report;
	struct output out;

	snapshot_window(&sampler->window, &(struct snapshot) {}, &sampler->last);
	report = report_of(&sampler->window, &options->selection);
	output_open(&out, options->output, true);
	print_report(&out, options, report);
	output_close(&out);
	report_free(report);
}

int cmd_show(const struct options *options)
{
	struct sampler sampler __cleanup(sampler_free) = {};
	u64 interval_ns = options->interval_ns;
	struct output out;
	int status = 0;

	if (options->probes && !interval_ns)
		die("--probes holds probes on only while numacost runs, so give an INTERVAL too");
	signals_defer();
	/* A transient module would stop measuring, and go, when its other reader ends. */
	if (options->probes || (interval_ns && module_is_transient()))
		die_on(module_use(options->probes));
	if (interval_ns)
		die_on(sampler_start(&sampler));
	if (!is_monitoring(options))
		output_open_result(&out, options->output, !interval_ns);
	for (u64 done = 0, tick = now_ns(); done < (interval_ns ? options->count : 1); done++) {
		struct report *report;

		if (!take_sample(&sampler, interval_ns, &tick))
			break;
		if (is_monitoring(options)) {
			write_totals(options, &sampler);
			continue;
		}
		if (done && !options->json)
			fputc('\n', out.file);
		die_on(ask_subjects(attach, &sampler.window));
		/* No window follows, so the report can have that memory. */
		if (!interval_ns)
			snapshot_free(&sampler.last);
		report = report_of(&sampler.window, &options->selection);
		status |= print_report(&out, options, report);
		report_free(report);
		if (!output_flush(&out))
			break;
	}
	if (!is_monitoring(options))
		output_close(&out);
	return status;
}
