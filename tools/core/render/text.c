// SPDX-License-Identifier: GPL-2.0
/* The text report: its order, the summary on top, and the verdicts at the end. */
#include "core/model/evidence.h"
#include "thp/thp.h"
#include "core/render/grid.h"
#include "core/render/render.h"

#define LISTED_STRETCHES 12

/* What @part would write to an output that is @like this one. */
char *render_to_string(const struct output *like, const struct report *report, part_t *part)
{
	struct output out = *like;
	size_t size;
	char *text;

	out.file = must(open_memstream(&text, &size));
	part(&out, report);
	fclose(out.file);
	return text;
}

struct phrase describe_balancing(s64 mode)
{
	static const char *const modes[] = { "not built", "off", "on", "tiering", "on+tiering" };

	return mode >= -1 && mode <= 3 ? phrase("%s", modes[mode + 1]) : phrase("mode %lld", mode);
}

struct phrase describe_machine(const struct snapshot *window)
{
	const struct machine_row *machine = GET(window, machine);
	struct phrase fixed = thp_exceptions(machine);

	return phrase("%s%s, %zu node%s, %s pages, balancing %s, THP %s%s", machine->kernel,
		      strstr(machine->kernel, machine->arch) ? "" : phrase(" %s", machine->arch).s,
		      ROWS(window, node), ROWS(window, node) == 1 ? "" : "s",
		      text_bytes(machine->page_size).s, describe_balancing(machine->balancing).s,
		      machine->thp, *fixed.s ? phrase(" (but %s)", fixed.s).s : "");
}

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

static void render_ledger(const struct output *out, const struct report *report)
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

static struct phrase describe_moves(const struct trend *trend)
{
	if (trend->moves == MOVES_SETTLED)
		return phrase("; moves died down after %s", text_ns(trend->until_ns).s);
	if (trend->moves == MOVES_PAUSED)
		return phrase("; the balancer moved no page after %s", text_ns(trend->until_ns).s);
	return phrase("%s", trend->moves == MOVES_GO_ON ? "; pages were still moving" : "");
}

static void render_trend(const struct output *out, const struct report *report)
{
	const struct summary *sum = &report->summary;
	const struct trend *trend = &report->trend;
	struct phrase moves = describe_moves(trend);

	if (trend->locality_changed)
		output_wrap(out, "Local hint faults went from %s to %s%s",
			    show_share(trend->first.hint_local, trend->first.hint_faults).s,
			    show_share(trend->last.hint_local, trend->last.hint_faults).s, moves.s);
	else if (sum->hints_could_be_local)
		output_wrap(out, "%s of %llu hint faults were local%s",
			    !enough(sum->hints_could_be_local) ? text_count(sum->hints_local).s :
			    show_share(sum->hints_local, sum->hints_could_be_local).s,
			    sum->hints_could_be_local, moves.s);
	if (sum->top_unscanned && sum->hints)
		output_wrap(out, "%llu hint faults looked for pages to promote%s. Mode 2 does not scan the top tier, so they say nothing of locality.",
			    sum->hints, moves.s);
	else if (sum->hints != sum->hints_could_be_local)
		output_wrap(out, "%llu hint faults came from CPUs without local memory. They cannot be local, and are left out of the machine's percentages.",
			    sum->hints - sum->hints_could_be_local);
}

/* How a cost is told: on one screen or in full, and as the largest or after it. */
struct telling {
	bool brief, leads;
};

static void tell_balancing(const struct output *out, const struct report *report, struct telling how)
{
	const struct summary *sum = &report->summary;

	if (ROWS(&report->window, node) == 1)
		return;
	if (has(sum, FIGURE_STALL | FIGURE_COST))
		output_wrap(out, "Balancing cost %s%s%s", at_least(sum), text_ns(sum->stall.cost_ns).s,
			    describe_queueing(sum->stall.causes[NC_RUNQUEUE]).s);
	if (!how.brief || !has(sum, FIGURE_STALL | FIGURE_COST))
		render_ledger(out, report);
	if (!how.brief && sum->stall.hint_ns)
		output_wrap(out, "Those faults: %s was migrating; %s was in ones that left their CPU",
			    text_ns(sum->stall.in_fault_migration_ns).s,
			    text_ns(sum->stall.offcpu_ns).s);
	if (sum->stall.guest_ns)
		output_wrap(out, "Of the stall, %s was in the faults of KVM guests",
			    text_ns(sum->stall.guest_ns).s);
	render_trend(out, report);
	render_tier_summary(out, report);
}

static void tell_faults(const struct output *out, const struct report *report, struct telling how)
{
	const struct summary *sum = &report->summary;
	u64 queued_ns = sum->fault_causes[NC_RUNQUEUE];

	if (ROWS(&report->window, node) == 1)
		output_wrap(out, "Page faults took %s; first touches of huge pages %s; compaction moved %s",
			    part(sum, FIGURE_FAULTS, sum->fault_ns).s,
			    part(sum, FIGURE_FAULTS | FIGURE_THP, sum->thp_ns).s,
			    !has(sum, FIGURE_CALLS) ? "unavailable" :
			    phrase("%s MiB", text_mib(sum->compaction_pages * sum->page_size).s).s);
	else if (how.leads)
		output_wrap(out, "Page faults %s %s%s", has(sum, FIGURE_COST) ? "cost" : "took",
			    text_ns(sum->fault_ns - queued_ns).s, describe_queueing(queued_ns).s);
	if (sum->fault_ns && has(sum, FIGURE_COST))
		output_wrap(out, "All faults took %s: %s", text_ns(sum->fault_ns).s,
			    causes_describe(sum->fault_causes, minus(out->width, 24)).s);
}

static void tell_waits(const struct output *out, const struct report *report, struct telling how)
{
	if (report->summary.stall.wait_ns)
		output_wrap(out, "Threads waited %s for pages under migration",
			    text_ns(report->summary.stall.wait_ns).s);
}

static void tell_throttling(const struct output *out, const struct report *report,
			    struct telling how)
{
	u64 ns = GET(&report->window, throttle)->total_ns;

	if (ns)
		output_wrap(out, "Throttling above memory.high took %s", text_ns(ns).s);
}

static void tell_calls(const struct output *out, const struct report *report, struct telling how)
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

/* The largest first. */
static void render_costs(const struct output *out, const struct report *report, bool brief)
{
	static void (*const tell[NR_COSTS])(const struct output *out, const struct report *report,
					    struct telling how) = {
		[COST_BALANCING] = tell_balancing, [COST_FAULTS] = tell_faults,
		[COST_WAITS] = tell_waits, [COST_THROTTLING] = tell_throttling,
		[COST_CALLS] = tell_calls,
	};
	const u64 *ns = report->summary.costs;
	bool told[NR_COSTS] = {};

	for (int place = 0; place < NR_COSTS; place++) {
		int next = -1;

		for (int cost = 0; cost < NR_COSTS; cost++)
			if (!told[cost] && (next < 0 || ns[cost] > ns[next]))
				next = cost;
		told[next] = true;
		tell[next](out, report, (struct telling) { brief, !place });
	}
}

static void render_head(const struct output *out, const struct report *report, bool brief)
{
	const struct window_row *span = GET(&report->window, window);

	output_wrap(out, "%s; %.1f s", describe_machine(&report->window).s, span->ns / 1e9);
	fputc('\n', out->file);
	if (report->partial)
		output_wrap(out, "Note: this is the recording %s.", span_describe(&report->span).s);
	if (report->settings_changed)
		output_wrap(out, "Note: balancing, reclaim or THP was set differently in parts of this window; the line above has the last settings.");
	if (span->reloads)
		output_wrap(out, "Note: the module was reloaded in this window; what it counted between the last sample and its unloading is missing.");
	if (GET(&report->window, looks)->left_out_ns)
		output_wrap(out, "Note: %s are left out, as faults may have waited while --placement read their process's maps.",
			    text_ns(GET(&report->window, looks)->left_out_ns).s);
	if (span->probe_changes)
		output_wrap(out, "Note: the probes were changed in this window, so the figures of those that came or went cover only a part of it.");
	if (hooks_trap(&report->window))
		output_wrap(out, "Note: the hooks are kprobes, which cost more than ftrace. Times include that.");
	if (same(GET(&report->window, module)->probes, "none"))
		output_wrap(out, "Note: all probes are off; try: numacost show --probes default 10");
	render_costs(out, report, brief);
	render_open_faults(out, report);
	if (ROWS(&report->window, node) == 1)
		output_wrap(out, "With one node there is nothing to balance, and so no node matrix. To see those, run on a machine with several, or enable NUMA in the firmware.");
}

void render_summary(const struct output *out, const struct report *report)
{
	render_head(out, report, false);
}

void render_headline(const struct output *out, const struct report *report)
{
	render_head(out, report, true);
	render_worth(out, report);
}

static void render_timeline(const struct output *out, const struct report *report)
{
	const struct timeline *timeline = &report->timeline;
	size_t step = (timeline->count + LISTED_STRETCHES - 1) / LISTED_STRETCHES;
	struct grid grid = { out, &report->summary };

	if (timeline->count < 2 || !report->summary.hints)
		return;
	for (size_t i = 0; i < timeline->count; i += step) {
		struct point_row sum = timeline_merge(timeline->points + i,
						      MIN(step, timeline->count - i));

		grid_cell(&grid, "OVER TIME", "to %.1f s", point_end_ns(&sum) / 1e9);
		grid_fields(&grid, TABLE_point, &sum);
	}
	grid_print(&grid);
}

static void render_health(const struct output *out, const struct report *report)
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
		output_wrap(out, "Counted but not timed, as faults through GUP are: %llu hint faults, %llu THP",
			    untimed->hint_faults, untimed->thp_allocs);
	}
	for_each(item, report->audits.items, report->audits.count)
		if (item->omits && item->module > item->kernel)
			output_wrap(out, "vmstat has %llu fewer %s; it leaves out %s",
				    item->module - item->kernel, item->label, item->omits);
	for_each_row(row, window, lost)
		output_wrap(out, "Lost: %llu of the kind %s", row->count, row->kind);
}

void render_findings(const struct output *out, const struct findings *findings)
{
	output_heading(out, BOLD, findings->count ? "FINDINGS" : "No findings.", "");
	for_each(finding, findings->items, findings->count)
		output_item(out, finding->text);
}

/* One line, so it has room for the two main counts, or the worst two. */
void render_audit(const struct output *out, const struct report *report)
{
	static const char *const words[] = { "Agrees with", "In step with", "DIFFERS from" };
	const struct audits *audits = &report->audits;
	struct phrase lost = phrase(". Lost: %s", text_count(report->summary.lost).s);
	struct phrase line = phrase("%s /proc/vmstat:", words[audits->verdict]);
	const char *comma = "";

	for_each(item, audits->items, audits->count) {
		struct phrase longer = phrase("%s%s %s %llu/%llu", line.s, comma, item->label,
					      item->module, item->kernel);

		if ((audits->verdict == DIFFERS ? item->verdict == DIFFERS : item->headline) &&
		    strlen(longer.s) + strlen(lost.s) <= out->width) {
			line = longer;
			comma = ",";
		}
	}
	output_heading(out, audits->verdict == DIFFERS ? RED : GREEN,
		       audits->count ? line.s : "No probe is on that /proc/vmstat could check",
		       lost.s);
}

/* From the migrations to the scanner. */
static void render_middle(const struct output *out, const struct report *report)
{
	render_migrations(out, report);
	render_tiers(out, report);
	render_worth_tables(out, report);
	render_payers(out, report);
	if (has(&report->summary, FIGURE_FAULT_PAYERS))
		render_victims(out, report);
	render_vms(out, report);
	render_placement(out, report);
	render_locality(out, report);
	render_scheduling(out, report);
}

/* What the web page has no chart for. */
void render_details(const struct output *out, const struct report *report)
{
	render_middle(out, report);
	render_slow(out, report);
	render_health(out, report);
	render_audit(out, report);
}

void render_text(const struct output *out, const struct report *report)
{
	render_summary(out, report);
	render_worth(out, report);
	render_faults(out, report);
	render_causes(out, report);
	render_matrix(out, report);
	render_middle(out, report);
	render_timeline(out, report);
	render_slow(out, report);
	render_histograms(out, report);
	render_health(out, report);
	render_findings(out, &report->findings);
	render_audit(out, report);
}
