// SPDX-License-Identifier: GPL-2.0
/* The text report: the summary on top, and how far the figures can be trusted. */
#include "core/render/sections.h"

static struct phrase part(const struct summary *summary, u64 needs, u64 ns)
{
	return phrase("%s", has(summary, needs) ? text_ns(ns).s : "unavailable");
}

static const char *at_least(const struct report *report)
{
	const struct summary *sum = &(report->whole ?: report)->summary;

	return has(sum, FIGURE_HINT_TIME | FIGURE_OUTCOMES | FIGURE_SCANS) ? "" : "at least ";
}

static struct phrase describe_queueing(u64 ns)
{
	return ns ? phrase(", and threads waited %s more for a CPU meanwhile", text_ns(ns).s) :
		    (struct phrase) {};
}

static void render_stall(const struct view *view)
{
	const struct stall_row *stall = &view->sum->stall;

	if (!has(view->sum, FIGURE_STALL)) {
		say(view, "Balancing stall: %s", figure_missing(view->window, FIGURE_HINTS).s);
		return;
	}
	say(view, "Balancing stall %s%s: %s, scans %s%s", at_least(view->report),
	    text_ns(stall->total_ns).s, !has(view->sum, FIGURE_DETAIL) ?
	    phrase("faults %s", text_ns(minus(stall->total_ns, stall->scan_ns)).s).s :
	    phrase("hint faults %s, follow-ups %s", part(view->sum, FIGURE_HINT_TIME, stall->hint_ns).s,
		   part(view->sum, FIGURE_HINT_TIME | FIGURE_OUTCOMES, stall->followup_ns).s).s,
	    part(view->sum, FIGURE_SCANS, stall->scan_ns).s, !stall->outside_ns ? "" :
	    phrase(", moves outside faults %s", text_ns(stall->outside_ns).s).s);
}

static void render_balancing(const struct view *view)
{
	const struct summary *sum = view->sum;

	if (ROWS(view->window, node) == 1)
		return;
	if (has(sum, FIGURE_STALL | FIGURE_COST))
		say(view, "Balancing cost %s%s%s", at_least(view->report),
		    text_ns(sum->stall.cost_ns).s, describe_queueing(sum->stall.causes[NC_RUNQUEUE]).s);
	if (!view->out->brief || !has(sum, FIGURE_STALL | FIGURE_COST))
		render_stall(view);
	if (!view->out->brief && sum->stall.hint_ns)
		say(view, "Those faults spent %s migrating pages; the ones that slept or were preempted took %s in all",
		    text_ns(sum->stall.in_fault_migration_ns).s,
		    text_ns(sum->stall.offcpu_ns).s);
	render_chapters(view->out, view->report, UNDER_BALANCING);
}

static void render_fault_cost(const struct view *view, bool leads)
{
	char *dearest __free = leads ? ask_subjects(name_dearest, view->report) : NULL;
	const struct summary *sum = view->sum;
	u64 queued_ns = sum->fault_causes[NC_RUNQUEUE];

	if (ROWS(view->window, node) == 1 && has(sum, FIGURE_DETAIL))
		say(view, "Page faults took %s; first touches of huge pages %s; compaction moved %s",
		    part(sum, FIGURE_FAULTS, sum->fault_ns).s,
		    part(sum, FIGURE_FAULTS | FIGURE_THP, sum->thp_ns).s,
		    !has(sum, FIGURE_CALLS) ? "unavailable" :
		    phrase("%s MiB", show_mib(sum, sum->compaction_pages).s).s);
	else if (leads)
		say(view, "Page faults %s %s%s%s%s", has(sum, FIGURE_COST) ? "cost" : "took",
		    text_ns(sum->fault_ns - queued_ns).s, dearest ? ": " : "", dearest ?: "",
		    describe_queueing(queued_ns).s);
	if (sum->fault_ns && has(sum, FIGURE_COST))
		say(view, "All faults took %s: %s", text_ns(sum->fault_ns).s,
		    causes_describe(sum->fault_causes, minus(view->out->width, 24)).s);
}

static void render_calls(const struct view *view)
{
	const struct calls_row *most = max_row_by(row, view->window, calls,
						  time_of_moves(view->window, row->reason),
						  !same(row->reason, BALANCER));
	u64 most_ns = most ? time_of_moves(view->window, most->reason) : 0;
	u64 ns = view->sum->costs[COST_CALLS];

	if (ns)
		say(view, "Migrations outside balancing took %s%s", text_ns(ns).s,
		    !most || most_ns <= ns / 2 ? "" :
		    phrase(", %s for %s", most_ns == ns ? "all" : "mostly", most->reason).s);
}

void render_costs(const struct view *view)
{
	u64 throttled_ns = GET(view->window, throttle)->total_ns;
	struct {
		enum cost kind;
		u64 ns;
	} order[NR_COSTS];

	for (enum cost kind = 0; kind < NR_COSTS; kind++)
		order[kind] = (typeof(*order)) { kind, view->sum->costs[kind] };
	SORT_BY(order, NR_COSTS, ns);
	for_each_in(cost, order) {
		if (cost->kind == COST_BALANCING)
			render_balancing(view);
		else if (cost->kind == COST_FAULTS)
			render_fault_cost(view, cost == order);
		else if (cost->kind == COST_CALLS)
			render_calls(view);
		else if (cost->kind == COST_WAITS && view->sum->stall.wait_ns)
			say(view, "Threads waited %s for pages under migration",
			    text_ns(view->sum->stall.wait_ns).s);
		else if (cost->kind == COST_THROTTLING && throttled_ns)
			say(view, "Throttling above memory.high took %s", text_ns(throttled_ns).s);
	}
	if (ROWS(view->window, node) == 1)
		say(view, "With one node there is nothing to balance, and so no node matrix. To measure balancing, run on a machine with several, or enable NUMA in the firmware.");
}

void render_heading(const struct view *view)
{
	const struct window_row *span = GET(view->window, window);
	struct phrase line = phrase("%s; %.1f s", describe_machine(view->window).s, span->ns / 1e9);
	struct phrase scope = describe_scope(view->window);
	bool joined = *scope.s && strlen(line.s) + strlen(scope.s) + 2 <= view->out->width;

	say(view, "%s%s%s", line.s, joined ? "; " : "", joined ? scope.s : "");
	if (*scope.s && !joined)
		say(view, "Only %s", scope.s);
	if (view->report->partial || view->report->span.start.unix_ns)
		say(view, "%s %s", view->report->partial ? "The part of the recording" : "Measured",
		    span_describe(&view->report->span).s);
	fputc('\n', view->out->file);
	if (view->report->settings_changed)
		say(view, "Note: balancing, reclaim or THP was set differently in parts of this window; the first line has the last settings.");
	if (span->gap_ns)
		say(view, "Note: nothing was recorded for %.1f s between those times.", span->gap_ns / 1e9);
	if (span->reloads)
		say(view, "Note: the module was reloaded in this window; what it counted between the last sample and its unloading is missing.");
	if (span->probe_changes)
		say(view, "Note: the probes were changed in this window, so the figures of those that came or went cover only a part of it.");
	if (uses_kprobes(view->window))
		say(view, "Note: the hooks are kprobes, which cost more than ftrace. The times below include that cost.");
	if (same(GET(view->window, module)->probes, "none"))
		say(view, "Note: all probes are off; try: numacost show --probes default 10");
}

void render_health(const struct view *view)
{
	const struct untimed_row *untimed = &view->sum->untimed;
	const struct snapshot *window = view->window;
	const char *gap = "\n", *whose = ROWS(window, scope) ? " on the whole machine" : "";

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
		fputs(gap, view->out->file);
		gap = "";
		say(view, "Unavailable: %s (%s)", names, probe_failure(window, probe));
	}
	if (untimed->hint_faults || untimed->thp_allocs) {
		fputs(gap, view->out->file);
		say(view, "Counted but not timed, as they came through get_user_pages(): %llu hint faults%s",
		    untimed->hint_faults, !untimed->thp_allocs ? "" :
		    phrase(", %llu THP faults", untimed->thp_allocs).s);
	}
	for_each(item, view->report->checks.items, view->report->checks.count)
		if (item->omits && item->module > item->kernel)
			say(view, "vmstat has %llu fewer %s%s; it leaves out %s",
			    item->module - item->kernel, item->label, whose, item->omits);
	for_each_row(row, window, lost)
		say(view, "Lost%s: %llu of the kind %s", whose, row->count, row->kind);
}

/* One line, so it has room for the two main counts, or the worst two. */
void render_vmstat(const struct view *view)
{
	static const char *const words[] = { "Agrees with", "In step with", "DIFFERS from" };
	const struct vmstat_checks *checks = &view->report->checks;
	struct phrase lost = phrase(". Lost: %s", text_count(view->sum->lost).s);
	struct phrase line = phrase("%s /proc/vmstat%s:", words[checks->verdict],
				    ROWS(view->window, scope) ? " (whole machine)" : "");
	const char *comma = "";

	for_each(item, checks->items, checks->count) {
		struct phrase longer = phrase("%s%s %s %llu/%llu", line.s, comma, item->label,
					      item->module, item->kernel);

		if ((checks->verdict == DIFFERS ? item->verdict == DIFFERS : item->headline) &&
		    strlen(longer.s) + strlen(lost.s) <= view->out->width) {
			line = longer;
			comma = ",";
		}
	}
	output_heading(view->out, checks->verdict == DIFFERS ? RED : GREEN,
		       checks->count ? line.s : "No probe is on that /proc/vmstat could check",
		       lost.s);
}
