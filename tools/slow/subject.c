// SPDX-License-Identifier: GPL-2.0
/* The slowest events, also those that have not ended, and why they were slow. */
#include "core/cmd/options.h"
#include "sites/sites.h"

#define LISTED_SLOW 5
#define MAX_LISTED 40000

static u64 wanted;

static const struct flag flags[] = {
	{ "slow", 0, COUNT, &wanted, "show,run,report", "N", "list the N slowest events, one on a line",
	  "report --slow 20 --from 03:12 --to 03:13 day.rec" },
	{}
};

struct slow_log {
	u64 dropped;		/* events that the module's log had overwritten */
	/* From a point on CLOCK_MONOTONIC on, the local time is so far ahead of that. */
	struct setting {
		u64 from_ns, ahead_ns;
	} *settings;
	size_t count;
};

DECLARE_STATE(slow, struct slow_log, report_log)

static void add(struct report *report, const struct snapshot *window, bool skipped)
{
	const struct slow_total_row *total = GET(window, slow_total);
	struct slow_log *log = report_log(report);
	struct span span = span_of(window, 0);
	struct setting clock = { minus(GET(window, clock)->now_ns, span.ns) };

	if (skipped)
		return;
	log->dropped += minus(total->count, ROWS(window, slow)) + total->maybe_dropped;
	clock.ahead_ns = local_ns(&span) - clock.from_ns;
	if (!span.start.unix_ns || !ROWS(window, slow))
		return;
	if (!log->count ||
	    (u64)llabs((s64)(clock.ahead_ns - log->settings[log->count - 1].ahead_ns)) > MAX_DATE_ERROR_NS)
		*push(log->settings, log->count) = clock;
}

static void release(struct report *report)
{
	free(report_log(report)->settings);
}

static struct phrase describe_place(const struct slow_row *row)
{
	if (!*row->mapping)
		return phrase("%s", "");
	if (*row->file)
		return phrase(" in %s %s", same(row->mapping, "shared") ? "shared memory" : "the file",
			      row->file);
	if (same(row->mapping, "file"))
		return phrase(" in a file");
	return phrase(list_has("anonymous,shared", row->mapping) ? " in %s memory" : " in its %s",
		      row->mapping);
}

static struct phrase describe_event(const struct slow_row *row)
{
	if (list_has("fault,guest_fault", row->kind))
		return phrase("%s %sfault%s", row->detail, same(row->kind, "fault") ? "" : "guest ",
			      *row->fault_kind ? phrase(" (%s)", row->fault_kind).s : "");
	return phrase("%s", same(row->kind, "migration") ? phrase("migration (%s)", row->detail).s :
			    same(row->kind, "throttle") ? "memory.high throttling" : row->kind);
}

static struct phrase explain(const struct summary *sum, const struct slow_row *row)
{
	return phrase("%s, a %s of %s (tid %lld)%s%s%s%s%s%s", text_ns(row->latency_ns).s,
		      describe_event(row).s, row->comm, row->tid, describe_place(row).s,
		      row->code_offset ? phrase(", at %.100s", name_code(CODE_OF(row)).s).s : "",
		      has(sum, FIGURE_COST) ? ": " : "",
		      has(sum, FIGURE_COST) ? causes_describe(row->causes, 200).s : "",
		      *row->slept_in ? phrase("; it slept in %s", row->slept_in).s : "",
		      row->holder_pid ? phrase("; %s (pid %lld) held the lock", row->holder_comm,
					       row->holder_pid).s : "");
}

static struct phrase describe_end(const struct report *report, const struct slow_row *row)
{
	const struct slow_log *log = report_log(report);
	u64 ns = minus(row->end_ns, report->start_ns);

	for_each(clock, log->settings, log->count)
		if (clock->from_ns <= row->end_ns)
			ns = row->end_ns + clock->ahead_ns - local_ns(&report->span);
	return span_time(&report->span, ns, 3);
}

static void put_slow(const struct view *view, const struct slow_row *row)
{
	grid_name(view->grid, "SLOWEST", row->detail, 17);
	grid_figure(view->grid, ">TOOK", UNIT_NS, row->latency_ns);
	grid_cell(view->grid, ">ENDED AT", "%s", describe_end(view->report, row).s);
	grid_cell(view->grid, ">PID", "%lld", row->pid);
	grid_name(view->grid, "THREAD", row->comm, 12);
	grid_cell(view->grid, ">CPU", "%lld", row->cpu);
	grid_cell(view->grid, "NODES", "%s",
		  row->dst >= 0 ? phrase("%lld->%lld", row->src, row->dst).s :
		  phrase("%lld", row->src >= 0 ? row->src : row->node).s);
	grid_cell(view->grid, ">SIZE", "%s",
		  row->pages ? text_bytes(row->pages * view->sum->page_size).s : "-");
}

static struct phrase describe_total(const struct report *report)
{
	return phrase("%s%llu events took %s or more",
		      GET(&report->window, slow_total)->maybe_dropped ? "At least " : "",
		      GET(&report->window, slow_total)->count,
		      text_ns(GET(&report->window, module)->slow_us * 1000).s);
}

/* In place of the report. Its lines are not wrapped, so that grep finds whole events. */
static void render_list(const struct output *out, const struct report *report)
{
	struct slow_row **rows __free = rank_rows(row, &report->window, slow, row->latency_ns);
	size_t count = MIN(ROWS(&report->window, slow), wanted);

	render_section(out, report, render_heading);
	for_each(row, rows, count) {
		char *text __free = output_safe(out, explain(&report->summary, *row).s);

		fprintf(out->file, "%s %s\n", describe_end(report, *row).s, text);
	}
	output_wrap(out, "\n%s; the list has the %zu slowest, each after the time of its end.%s", describe_total(report).s,
		    count, !report_log(report)->dropped ? "" :
		    phrase(" The module's log had no room for %llu%s, so some may be missing; a higher slow_us makes room.",
			   report_log(report)->dropped, report->whole ? " events of any scope" : "").s);
}

static void take_options(struct options *options)
{
	static const struct flag list = { "slow", .render = render_list };

	if (wanted > MAX_LISTED)
		die("--slow lists at most %d events; choose a part with --from and --to", MAX_LISTED);
	options->selection.slow = wanted;
	if (wanted && !options->format)
		options->format = &list;
}

static void render_slow(const struct view *view)
{
	struct slow_row **rows __free = rank_rows(row, view->window, slow, row->latency_ns);
	size_t count = MIN(ROWS(view->window, slow), LISTED_SLOW);

	if (!count)
		return;
	for_each(row, rows, count)
		put_slow(view, *row);
	say(view, "%s; --slow N lists more of them.", describe_total(view->report).s);
	if (has(view->sum, FIGURE_COST))
		for_each(row, rows, count)
			output_bullet(view->out, "- ", explain(view->sum, *row).s);
}

/* Only its end tells a wait for storage from one for a page. */
static const char *describe_wait(const char *cause)
{
	if (same(cause, causes[NC_IO].name))
		return "I/O or a page lock";
	for_each_cause(known)
		if (same(cause, causes[known].name))
			return cause_label(known);
	return cause;
}

static void render_open_faults(const struct view *view)
{
	const struct open_fault_row *longest = max_row(row, view->window, open_fault, open_ns, true);
	const struct open_total_row *all = GET(view->window, open_total);

	if (all->maybe_more)
		say(view, "%llu faults of unknown threads are still open, and may be this scope's",
		    all->maybe_more);
	if (!longest)
		return;
	say(view, "Still open, and in no total: %sa fault of %s (tid %lld) for %s; now: %s",
	    all->count > 1 ? phrase("%llu faults, %s so far; the longest is ", all->count,
				    text_ns(all->total_ns).s).s : "",
	    longest->comm, longest->tid, text_ns(longest->open_ns).s,
	    describe_wait(longest->cause));
}

static void render_slowest(const struct view *view)
{
	const struct slow_row *slowest = max_row(row, view->window, slow, latency_ns, true);

	if (slowest)
		say(view, "\nSlowest: %s", explain(view->sum, slowest).s);
}

const struct subject slow_subject = {
	.flags = flags,
	.sections = {
		{ CHAPTER_COSTS, render_open_faults, render_open_faults },
		{ CHAPTER_SLOW, render_slow },
		{ CHAPTER_HEALTH, NULL, render_slowest, RANK_FIRST_TABLE + 3 },
	},
	.take_options = take_options,
	.state_size = sizeof(struct slow_log),
	.add = add,
	.release = release,
};
