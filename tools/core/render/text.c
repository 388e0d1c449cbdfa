// SPDX-License-Identifier: GPL-2.0
/* The text report: the summary on top, and how far the figures can be trusted. */
#include "core/render/sections.h"

static struct phrase part(const struct summary *summary, u64 needs, u64 ns)
{
	return phrase("%s", has(summary, needs) ? text_ns(ns).s : "unavailable");
}

static const char *at_least(const struct summary *sum)
{
	return has(sum, FIGURE_HINT_TIME | FIGURE_OUTCOMES | FIGURE_SCANS) ? "" : "at least ";
}

static struct phrase describe_queueing(u64 ns)
{
	return ns ? phrase(", and threads waited %s more for a CPU meanwhile", text_ns(ns).s) :
		    (struct phrase) {};
}

static void render_stall(const struct output *out, const struct report *report)
{
	const struct summary *sum = &report->summary;
	const struct stall_row *stall = &sum->stall;

	if (!has(sum, FIGURE_STALL)) {
		output_wrap(out, "Balancing stall: %s",
			    figure_missing(&report->window, FIGURE_HINTS).s);
		return;
	}
	output_wrap(out, "Balancing stall %s%s: hint faults %s, follow-ups %s, scans %s%s",
		    at_least(sum), text_ns(stall->total_ns).s,
		    part(sum, FIGURE_HINT_TIME, stall->hint_ns).s,
		    part(sum, FIGURE_HINT_TIME | FIGURE_OUTCOMES, stall->followup_ns).s,
		    part(sum, FIGURE_SCANS, stall->scan_ns).s, !stall->outside_ns ? "" :
		    phrase(", moves outside faults %s", text_ns(stall->outside_ns).s).s);
}

static void render_balancing(const struct output *out, const struct report *report)
{
	const struct summary *sum = &report->summary;

	if (ROWS(&report->window, node) == 1)
		return;
	if (has(sum, FIGURE_STALL | FIGURE_COST))
		output_wrap(out, "Balancing cost %s%s%s", at_least(sum), text_ns(sum->stall.cost_ns).s,
			    describe_queueing(sum->stall.causes[NC_RUNQUEUE]).s);
	if (!out->brief || !has(sum, FIGURE_STALL | FIGURE_COST))
		render_stall(out, report);
	if (!out->brief && sum->stall.hint_ns)
		output_wrap(out, "Those faults spent %s migrating pages; the ones that slept or were preempted took %s in all",
			    text_ns(sum->stall.in_fault_migration_ns).s,
			    text_ns(sum->stall.offcpu_ns).s);
	render_chapters(out, report, UNDER_BALANCING);
}

static void render_fault_cost(const struct output *out, const struct report *report, bool leads)
{
	const struct summary *sum = &report->summary;
	u64 queued_ns = sum->fault_causes[NC_RUNQUEUE];

	if (ROWS(&report->window, node) == 1)
		output_wrap(out, "Page faults took %s; first touches of huge pages %s; compaction moved %s",
			    part(sum, FIGURE_FAULTS, sum->fault_ns).s,
			    part(sum, FIGURE_FAULTS | FIGURE_THP, sum->thp_ns).s,
			    !has(sum, FIGURE_CALLS) ? "unavailable" :
			    phrase("%s MiB", text_mib(sum->compaction_pages * sum->page_size).s).s);
	else if (leads)
		output_wrap(out, "Page faults %s %s%s", has(sum, FIGURE_COST) ? "cost" : "took",
			    text_ns(sum->fault_ns - queued_ns).s, describe_queueing(queued_ns).s);
	if (sum->fault_ns && has(sum, FIGURE_COST))
		output_wrap(out, "All faults took %s: %s", text_ns(sum->fault_ns).s,
			    causes_describe(sum->fault_causes, minus(out->width, 24)).s);
}

static void render_calls(const struct output *out, const struct report *report)
{
	const struct snapshot *window = &report->window;
	u64 ns = report->summary.costs[COST_CALLS], most_ns = 0;
	const char *reason = "";

	for_each_row(row, window, calls) {
		if (same(row->reason, BALANCER) || time_of_moves(window, row->reason) <= most_ns)
			continue;
		most_ns = time_of_moves(window, row->reason);
		reason = row->reason;
	}
	if (ns)
		output_wrap(out, "Migrations outside balancing took %s%s", text_ns(ns).s,
			    most_ns <= ns / 2 ? "" :
			    phrase(", %s for %s", most_ns == ns ? "all" : "mostly", reason).s);
}

static int dearer_first(const void *a, const void *b, void *costs)
{
	enum cost x = *(const enum cost *)a, y = *(const enum cost *)b;

	return COMPARE(((u64 *)costs)[y], ((u64 *)costs)[x]) ?: COMPARE(x, y);
}

void render_costs(const struct output *out, const struct report *report)
{
	enum cost order[] = {
		COST_BALANCING, COST_WAITS, COST_THROTTLING, COST_FAULTS, COST_CALLS,
	};
	u64 throttled_ns = GET(&report->window, throttle)->total_ns;
	const struct summary *sum = &report->summary;

	qsort_r(order, NR_COSTS, sizeof(*order), dearer_first, (void *)sum->costs);
	for_each_in(cost, order) {
		if (*cost == COST_BALANCING)
			render_balancing(out, report);
		else if (*cost == COST_FAULTS)
			render_fault_cost(out, report, cost == order);
		else if (*cost == COST_CALLS)
			render_calls(out, report);
		else if (*cost == COST_WAITS && sum->stall.wait_ns)
			output_wrap(out, "Threads waited %s for pages under migration",
				    text_ns(sum->stall.wait_ns).s);
		else if (*cost == COST_THROTTLING && throttled_ns)
			output_wrap(out, "Throttling above memory.high took %s",
				    text_ns(throttled_ns).s);
	}
	if (ROWS(&report->window, node) == 1)
		output_wrap(out, "With one node there is nothing to balance, and so no node matrix. To measure balancing, run on a machine with several, or enable NUMA in the firmware.");
}

void render_heading(const struct output *out, const struct report *report)
{
	const struct window_row *span = GET(&report->window, window);

	output_wrap(out, "%s; %.1f s", describe_machine(&report->window).s, span->ns / 1e9);
	if (report->partial || report->span.start.unix_ns)
		output_wrap(out, "%s %s", report->partial ? "The part of the recording" : "Measured",
			    span_describe(&report->span).s);
	fputc('\n', out->file);
	if (report->settings_changed)
		output_wrap(out, "Note: balancing, reclaim or THP was set differently in parts of this window; the first line has the last settings.");
	if (span->reloads)
		output_wrap(out, "Note: the module was reloaded in this window; what it counted between the last sample and its unloading is missing.");
	if (span->probe_changes)
		output_wrap(out, "Note: the probes were changed in this window, so the figures of those that came or went cover only a part of it.");
	if (uses_kprobes(&report->window))
		output_wrap(out, "Note: the hooks are kprobes, which cost more than ftrace. The times below include that cost.");
	if (same(GET(&report->window, module)->probes, "none"))
		output_wrap(out, "Note: all probes are off; try: numacost show --probes default 10");
}

void render_health(const struct output *out, const struct report *report)
{
	const struct untimed_row *untimed = &report->summary.untimed;
	const struct snapshot *window = &report->window;
	const char *gap = "\n";

	for_each_row(probe, window, probe) {
		char *names __free = NULL;
		bool first = true;

		if (!same(probe->state, "unavailable"))
			continue;
		/* One line for each cause. */
		for_each_row(other, window, probe) {
			if (!same(probe_failure(window, other), probe_failure(window, probe)))
				continue;
			first &= other_at >= probe_at;
			append(&names, ", ", "%s", other->name);
		}
		if (!first)
			continue;
		fputs(gap, out->file);
		gap = "";
		output_wrap(out, "Unavailable: %s (%s)", names, probe_failure(window, probe));
	}
	if (untimed->hint_faults || untimed->thp_allocs) {
		fputs(gap, out->file);
		output_wrap(out, "Counted but not timed, as they came through get_user_pages(): %llu hint faults%s",
			    untimed->hint_faults, !untimed->thp_allocs ? "" :
			    phrase(", %llu THP faults", untimed->thp_allocs).s);
	}
	for_each(item, report->checks.items, report->checks.count)
		if (item->omits && item->module > item->kernel)
			output_wrap(out, "vmstat has %llu fewer %s; it leaves out %s",
				    item->module - item->kernel, item->label, item->omits);
	for_each_row(row, window, lost)
		output_wrap(out, "Lost: %llu of the kind %s", row->count, row->kind);
}

/* One line, so it has room for the two main counts, or the worst two. */
void render_vmstat(const struct output *out, const struct report *report)
{
	static const char *const words[] = { "Agrees with", "In step with", "DIFFERS from" };
	const struct vmstat_checks *checks = &report->checks;
	struct phrase lost = phrase(". Lost: %s", text_count(report->summary.lost).s);
	struct phrase line = phrase("%s /proc/vmstat:", words[checks->verdict]);
	const char *comma = "";

	for_each(item, checks->items, checks->count) {
		struct phrase longer = phrase("%s%s %s %llu/%llu", line.s, comma, item->label,
					      item->module, item->kernel);

		if ((checks->verdict == DIFFERS ? item->verdict == DIFFERS : item->headline) &&
		    strlen(longer.s) + strlen(lost.s) <= out->width) {
			line = longer;
			comma = ",";
		}
	}
	output_heading(out, checks->verdict == DIFFERS ? RED : GREEN,
		       checks->count ? line.s : "No probe is on that /proc/vmstat could check",
		       lost.s);
}
