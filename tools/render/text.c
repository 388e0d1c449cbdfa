// SPDX-License-Identifier: GPL-2.0
/* The text report: its order, the summary on top, and the verdicts at the end. */
#include "render/grid.h"
#include "render/render.h"

#define LISTED_PAYERS 10
#define LISTED_STRETCHES 12

const char *describe_balancing(s64 mode)
{
	static const char *const modes[] = { "not built", "off", "on", "tiering", "on+tiering" };

	return mode >= -1 && mode <= 3 ? modes[mode + 1] : fmt("mode %lld", mode);
}

const char *describe_machine(const struct snapshot *window)
{
	const struct machine_row *machine = GET(window, machine);

	return fmt("%s%s, %zu node%s, %s pages, balancing %s, THP %s", machine->kernel,
		   strstr(machine->kernel, machine->arch) ? "" : fmt(" %s", machine->arch),
		   ROWS(window, node), ROWS(window, node) == 1 ? "" : "s",
		   text_bytes(machine->page_size), describe_balancing(machine->balancing),
		   machine->thp);
}

static const char *part(const struct summary *summary, enum figure figure, u64 ns)
{
	return summary->has[FIGURE_FAULTS] && summary->has[figure] ? text_ns(ns) : "unavailable";
}

static void render_ledger(const struct output *out, const struct report *report)
{
	const struct summary *sum = &report->summary;
	bool whole = sum->has[FIGURE_FAULTS] && sum->has[FIGURE_HINTS] &&
		     sum->has[FIGURE_OUTCOMES] && sum->has[FIGURE_SCANS];

	if (!sum->has[FIGURE_HINTS] && !sum->has[FIGURE_SCANS]) {
		output_wrap(out, "Balancing stall: %s",
			    figure_missing(&report->window, FIGURE_HINTS));
		return;
	}
	output_wrap(out, "Balancing stall %s%s: hint faults %s, follow-ups %s, scans %s%s",
		    whole ? "" : "at least ", text_ns(sum->stall_ns),
		    part(sum, FIGURE_HINTS, sum->hint_ns),
		    part(sum, FIGURE_OUTCOMES, sum->followup_ns),
		    sum->has[FIGURE_SCANS] ? text_ns(sum->scan_ns) : "unavailable",
		    sum->outside_ns ? fmt(", moves outside faults %s", text_ns(sum->outside_ns)) :
				      "");
	if (sum->hint_ns)
		output_wrap(out, "Those faults: %s on the CPU, %s slept or preempted; %s was migrating",
			    text_ns(minus(sum->hint_ns + sum->followup_ns, sum->offcpu_ns)),
			    text_ns(sum->offcpu_ns), text_ns(sum->in_fault_ns));
}

static void render_trend(const struct output *out, const struct report *report)
{
	const struct convergence *trend = &report->convergence;
	const struct summary *sum = &report->summary;
	const char *moves = "";

	if (trend->settled)
		moves = fmt("; moves died down after %s", text_ns(trend->settled_ns));
	else if (trend->moved)
		moves = "; pages were still moving";
	if (trend->first)
		output_wrap(out, "Local hint faults went from %s to %s%s",
			    text_percent(trend->first->hints_local, trend->first->hints),
			    text_percent(trend->last->hints_local, trend->last->hints), moves);
	else if (hints_at_home(sum))
		output_wrap(out, "%s of %llu hint faults were local%s",
			    text_percent(sum->hints_local, hints_at_home(sum)), hints_at_home(sum),
			    moves);
	if (sum->hints_homeless)
		output_wrap(out, "%llu hint faults came from CPUs without local memory. They cannot be local, and are left out of the machine's percentages.",
			    sum->hints_homeless);
}

static void render_one_node(const struct output *out, const struct summary *sum)
{
	output_wrap(out, "Page faults took %s; first touches of huge pages %s; compaction moved %s",
		    part(sum, FIGURE_FAULTS, sum->fault_ns), part(sum, FIGURE_THP, sum->thp_ns),
		    sum->has[FIGURE_CALLS] ?
			    fmt("%s MiB", text_mib(sum->compaction_pages * sum->page_size)) :
			    "unavailable");
	output_wrap(out, "With one node there is nothing to balance, and so no node matrix. To see those, run on a machine with several, or enable NUMA in the firmware.");
}

void render_summary(const struct output *out, const struct report *report)
{
	const struct window_row *span = GET(&report->window, window);
	const struct summary *sum = &report->summary;

	output_wrap(out, "%s; %.1f s", describe_machine(&report->window), span->ns / 1e9);
	fputc('\n', out->file);
	if (span->reloads)
		output_wrap(out, "Note: the module was reloaded in this window; what it counted between the last sample and its unloading is missing.");
	if (span->switches)
		output_wrap(out, "Note: the probes were changed in this window, so the figures cover only parts of it.");
	if (same(GET(&report->window, module)->probes, "none"))
		output_wrap(out, "Note: all probes are off; try: numacost show --probes default 10");
	if (ROWS(&report->window, node) == 1) {
		render_one_node(out, sum);
	} else {
		render_ledger(out, report);
		render_trend(out, report);
	}
	if (sum->waits)
		output_wrap(out, "Beside that, threads waited %s for pages under migration",
			    text_ns(sum->wait_ns));
}

static void render_timeline(const struct output *out, const struct report *report)
{
	const struct timeline *timeline = &report->timeline;
	size_t step = (timeline->count + LISTED_STRETCHES - 1) / LISTED_STRETCHES;
	struct libscols_table *grid;
	struct point sum;

	if (timeline->count < 2 || !report->summary.hints)
		return;
	grid = grid_new("OVER TIME\t>HINT FAULTS\t>LOCAL\t>MiB BALANCED\t>STALL");
	for (size_t i = 0; i < timeline->count; i += step) {
		timeline_merge(&sum, &timeline->points[i], MIN(step, timeline->count - i));
		grid_row(grid, "to %.1f s\t%s\t%s\t%s\t%s", (sum.start_ns + sum.ns) / 1e9,
			 text_count(sum.hints), text_percent(sum.hints_local, sum.hints),
			 text_mib(sum.pages * report->summary.page_size), text_ns(sum.stall_ns));
	}
	grid_print(grid, out);
}

void render_health(const struct output *out, const struct report *report)
{
	const struct untimed_row *untimed = GET(&report->window, untimed);
	const struct snapshot *window = &report->window;
	const char *gap = "\n";

	for_each_row(probe, window, probe) {
		const char *names = "";
		bool first = true;

		if (!same(probe->state, "unavailable"))
			continue;
		/* One line for each cause. */
		for_each_row(other, window, probe) {
			if (!same(other->why, probe->why))
				continue;
			first &= other_at >= probe_at;
			names = fmt("%s%s%s", names, *names ? ", " : "", other->name);
		}
		if (!first)
			continue;
		fputs(gap, out->file);
		gap = "";
		output_wrap(out, "Unavailable: %s (%s)", names, probe->why);
	}
	if (untimed->hint_faults || untimed->thp_allocs) {
		fputs(gap, out->file);
		output_wrap(out, "Counted but not timed, as faults through GUP are: %llu hint faults, %llu THP",
			    untimed->hint_faults, untimed->thp_allocs);
	}
	for_each_row(row, window, calls)
		if (row->unplaced_pages)
			output_wrap(out, "On no route: %llu pages of %s, such as those freed in mid-move",
				    row->unplaced_pages, row->reason);
	for_each_row(row, window, lost)
		output_wrap(out, "Lost: %llu of the kind %s", row->count, row->kind);
}

void render_findings(const struct output *out, const struct findings *findings)
{
	fprintf(out->file, "\n%s\n", output_paint(out, BOLD, findings->count ? "FINDINGS" :
									       "No findings."));
	for (size_t i = 0; i < findings->count; i++)
		output_item(out, output_paint(out, YELLOW, "* "), findings->items[i].text);
}

/* One line, so it has room for the two main counts, or the worst two. */
void render_audit(const struct output *out, const struct report *report)
{
	static const char *const words[] = { "Agrees with", "In step with", "DIFFERS from" };
	const struct audits *audits = &report->audits;
	const char *lost = fmt(". Lost: %s", text_count(report->summary.lost));
	const char *line = fmt("%s /proc/vmstat:", words[audits->verdict]), *comma = "";

	for (size_t i = 0; i < audits->count; i++) {
		const struct audit *item = &audits->items[i];
		const char *longer = fmt("%s%s %s %llu/%llu", line, comma, item->label,
					 item->module, item->kernel);

		if (audits->verdict == DIFFERS ?
			    item->verdict != DIFFERS :
			    !list_has("hint faults,pages,THP faults", item->label))
			continue;
		if (strlen(longer) + strlen(lost) <= out->width) {
			line = longer;
			comma = ",";
		}
	}
	if (!audits->count)
		line = "No probe is on that /proc/vmstat could check";
	fprintf(out->file, "\n%s%s\n",
		output_paint(out, audits->verdict == DIFFERS ? RED : GREEN, line), lost);
}

void render_text(const struct output *out, const struct report *report)
{
	struct selection selection = report->selection;

	if (!selection.limit)
		selection.limit = LISTED_PAYERS;
	render_summary(out, report);
	render_faults(out, report);
	render_matrix(out, report);
	render_migrations(out, report);
	render_payers(out, report, &selection);
	render_locality(out, report);
	render_scheduling(out, report);
	render_timeline(out, report);
	render_slow(out, report);
	render_histograms(out, report);
	render_health(out, report);
	render_findings(out, &report->findings);
	render_audit(out, report);
}
