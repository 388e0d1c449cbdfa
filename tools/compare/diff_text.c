// SPDX-License-Identifier: GPL-2.0
/* A comparison as text or Markdown, in the 72 columns of a cover letter. */
#include "compare/diff.h"

#define LEADING 3
#define GREAT 900
/* With one run a side, one screen has the changes of this many percent. */
#define BRIEF_PERCENT 20

static const char *const headings[] = { "RUN", "COST OF A PAGE", "TIME", "MOVES", "FAULTS", "SITES" };

/* Three digits, as a table must show a change of a few percent. */
static struct phrase show_digits(double value, const char *const *units)
{
	for (; fabs(value) >= 999.5 && units[1]; units++)
		value /= 1000;
	return phrase("%.3g%s", value, *units);
}

static struct phrase show_value(const struct diff_figure *figure, int side)
{
	const struct diff_unit *unit = &figure->unit;
	double mean = stats_mean(&as_shown(figure)->sides[side]);
	struct phrase text;

	if (isnan(mean) || !mean)
		return phrase(mean ? "-" : "0");
	if (unit->ns)
		text = show_digits(mean * unit->ns, (const char *[]) { "ns", "us", "ms", "s", NULL });
	else if (fabs(mean) >= 100 && fabs(mean) < 1e6)
		text = phrase("%.0f", mean);
	else
		text = show_digits(mean, (const char *[]) { "", "k", "M", "G", "T", NULL });
	return phrase("%s%s%s", text.s, unit->ns || figure->group == GROUP_RUN || same(unit->name, "1") ?
		      "" : unit->name, figure->as_rate ? "/s" : "");
}

static struct phrase show_side(const struct diff_figure *figure, int side)
{
	const struct stats *stats = &as_shown(figure)->sides[side];
	double spread = 100 * stats_deviation(stats) / fabs(stats->mean);

	return phrase("%s%s", show_value(figure, side).s,
		      isfinite(spread) ? phrase(" +-%.0f%%", spread).s : "");
}

/* A great rise reads better as a factor. */
static struct phrase show_factor(double percent)
{
	double factor = percent / 100 + 1;

	return factor < 1e6 ? phrase("x%.*f", factor < 9.95, factor) : phrase("x%.0e", factor);
}

/* A score may be below zero, where a factor means nothing. */
static bool is_great(const struct diff_figure *figure, double low, double high)
{
	return as_shown(figure)->sides[OLD].mean > 0 && low >= -100 && high >= GREAT;
}

static struct phrase show_change(const struct diff_figure *figure)
{
	double percent = as_shown(figure)->change.percent;

	if (!is_measured(figure, OLD) || !is_measured(figure, NEW))
		return phrase("-");
	if (figure->presence)
		return phrase("%s", figure->presence);
	if (figure->evidence == DIFF_IN_NOISE || figure->evidence == DIFF_TOO_FEW)
		return phrase(figure->evidence == DIFF_IN_NOISE ? "noise" : "too few");
	if (isnan(percent))
		return phrase(as_shown(figure)->sides[NEW].mean < 0 ? "down" : "up");
	if (is_great(figure, percent, percent))
		return show_factor(percent);
	return phrase("%+.*f%%", fabs(percent) < 99.95, percent);
}

/* No figure but a score can fall by more than all of it. */
static struct phrase show_interval(const struct diff_figure *figure, const struct change *change)
{
	bool is_score = figure->group == GROUP_RUN && !figure->unit.ns;
	double low = is_score ? change->low : fmax(change->low, -100), high = change->high;

	if (figure->evidence < DIFF_IN_NOISE || !isfinite(high) || !goes_one_way(figure))
		return (struct phrase) {};
	if (is_great(figure, low, high))
		return phrase("%s..%s", show_factor(low).s, show_factor(high).s);
	return phrase("%+.*f..%+.*f%%", fabs(low) < 0.95, low, fabs(high) < 0.95, high);
}

static bool is_shown(const struct output *out, const struct diff_figure *figure)
{
	const struct compared *values = as_shown(figure);

	if (!values->sides[OLD].mean && !values->sides[NEW].mean)
		return false;
	if (!out->brief || figure->group == GROUP_RUN || figure->evidence == DIFF_BEYOND_NOISE)
		return true;
	if (figure->group == GROUP_PAGE && figure->unit.ns)
		return enough(MAX(figure->events[OLD], figure->events[NEW]) /
			      figure->workload->sides[NEW].count);
	return figure->evidence == DIFF_ONE_RUN && !(fabs(values->change.percent) < BRIEF_PERCENT);
}

static void put_row(struct grid *grid, const struct diff_figure *figure, size_t name_columns)
{
	bool has_unit = figure->group == GROUP_RUN && !figure->unit.ns && *figure->unit.name;

	grid_name(grid, headings[figure->group], !has_unit ? figure->name :
		  phrase("%s (%s)", figure->name, figure->unit.name).s, name_columns);
	grid_cell(grid, ">OLD", "%s", show_side(figure, OLD).s);
	grid_cell(grid, ">NEW", "%s", show_side(figure, NEW).s);
	grid_cell(grid, ">CHANGE", "%s", show_change(figure).s);
	if (fewest_runs(figure->workload) > 1)
		grid_cell(grid, ">INTERVAL", "%s", show_interval(figure, &as_shown(figure)->change).s);
}

static void put_rows(struct grid *grid, const struct diff *diff, const struct workload *workload,
		     enum diff_group group, size_t name_columns)
{
	for_each(figure, diff->figures, diff->nr_figures)
		if (figure->workload == workload && figure->group == group && is_shown(grid->out, figure))
			put_row(grid, figure, name_columns);
}

/* A long name gets the room that the other columns leave. Markdown has a bar at each end too. */
static void print_tables(const struct output *out, const struct diff *diff, const struct workload *workload)
{
	struct grid grid = { out };

	for (enum diff_group group = 0; group < NR_GROUPS; group++) {
		size_t others;

		put_rows(&grid, diff, workload, group, strlen(headings[group]));
		others = minus(grid_discard(&grid), strlen(headings[group])) + 2 * out->markdown;
		put_rows(&grid, diff, workload, group, minus(out->width, others));
		grid_print(&grid);
	}
}

static void print_side(const struct output *out, const struct workload *workload, int which)
{
	const struct diff_side *side = &workload->sides[which];
	const struct report *first = *side->reports;
	struct phrase length = phrase("%.1f s", first->summary.window_ns / 1e9);

	if (side->count > 1)
		length = phrase("%zu %s", side->count, side->measured & FIGURE_RUN ? "runs" : "recordings");
	output_wrap(out, "%s: %s; %s%s", side_names[which], describe_machine(&first->window).s, length.s,
		    first->partial ? phrase(", its part %s", span_describe(&first->span).s).s : "");
}

static void print_presence(const struct output *out, const struct diff *diff, const char *presence,
			   const char *label)
{
	char *list __free = NULL;

	for_each(figure, diff->figures, diff->nr_figures)
		if (figure->presence && same(figure->presence, presence) && !figure->detail &&
		    (figure->rank || figure->group == GROUP_RUN))
			append(&list, ", ", "%s (%s)", full_name(figure).s,
			       show_value(figure, *presence == 'n').s);
	if (list)
		output_wrap(out, "%s: %s.", label, list);
}

static void print_lead(const struct output *out, const struct diff *diff)
{
	struct diff_figure *ranked __free = diff_ranked(diff);
	size_t named = 0;

	output_wrap(out, "\n%s", diff->one_run ?
		    "With one run a side, no change is claimed: it takes the spread between runs to tell one from noise." :
		    ranked->rank ? "These differ by more than their runs do." :
		    "No difference: no figure differs by more than its runs do.");
	for_each(figure, ranked, diff->nr_figures) {
		if (!figure->rank || figure->presence || !as_shown(figure)->change.percent || named == LEADING)
			continue;
		if (!named++)
			output_wrap(out, "Changed most:");
		output_bullet(out, out->markdown ? "  * " : "* ",
			      phrase("%s: from %s to %s, %s", full_name(figure).s, show_value(figure, OLD).s,
				     show_value(figure, NEW).s, show_change(figure).s).s);
	}
	print_presence(out, diff, "new", "New");
	print_presence(out, diff, "gone", "Gone");
	if (diff->settings.count)
		output_wrap(out, "Settings that differ:");
	for_each(setting, diff->settings.items, diff->settings.count)
		output_bullet(out, out->markdown ? "  * " : "* ", setting->s);
	for_each(note, diff->notes.items, diff->notes.count)
		output_wrap(out, "Note on %s.", note->s);
}

static void print_gate(const struct output *out, const struct gate *gate)
{
	const struct diff_figure *figure = gate->figure;
	struct phrase name = full_name(figure), interval = show_interval(figure, &gate->change);

	if (gate->result == GATE_UNKNOWN)
		output_wrap(out, "Cannot judge '%s': too few good runs have %s, or too few events of it.",
			    gate->text, name.s);
	else
		output_wrap(out, "%s '%s': %s went from %s to %s%s.",
			    gate->result == GATE_FAILED ? "FAILED" : "Passed", gate->text, name.s,
			    show_value(figure, OLD).s, show_value(figure, NEW).s,
			    *interval.s ? phrase(", by %s", interval.s).s : "");
}

void diff_print_text(const struct output *out, const struct diff *diff)
{
	const struct workload *first = diff->figures->workload;

	print_side(out, first, OLD);
	print_side(out, first, NEW);
	print_lead(out, diff);
	for_each(workload, diff->workloads, diff->nr_workloads) {
		char *name __free = output_safe(out, workload->name);

		if (*name && fewest_runs(workload))
			output_heading(out, BOLD, out->markdown ? "### " : "Workload ", text_clip(name, 60));
		print_tables(out, diff, workload);
	}
	output_wrap(out, "\n%s%s\"large\" is for each base page of a large folio, and \"unmap\" includes the TLB.",
		    diff->one_run ? "" : "Values are means, +- their standard deviation. The intervals allow for the number of figures. ",
		    out->brief ? "--full has the other figures. " : "");
	if (diff->nr_gates)
		fputc('\n', out->file);
	for_each(gate, diff->gates, diff->nr_gates)
		print_gate(out, gate);
}
