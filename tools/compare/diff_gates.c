// SPDX-License-Identifier: GPL-2.0
/* --fail-if. A gate was chosen before the runs were seen, so only the gates share their risk. */
#include "compare/diff.h"

/* Of an interval, one of whose ends is then wrong one time in twenty. */
#define RISK 0.1

static size_t name_length(const char *text)
{
	size_t len = strlen(text);

	while (len && !strchr("<>", text[--len]))
		;
	return len;
}

/* FIGURE>N% for a rise; FIGURE<N% or FIGURE<-N% for a fall. */
struct error *gate_parse(struct gate *gate, const char *text)
{
	const char *sign = text + name_length(text);
	char *end;

	*gate = (struct gate) { text, .sign = *sign == '>' ? 1 : -1 };
	if (sign > text) {
		gate->percent = strtod(sign + 1, &end);
		if (end > sign + 1 && same(end, "%") && isfinite(gate->percent) &&
		    (gate->percent >= 0 || gate->sign < 0))
			return NULL;
	}
	return error_new("--fail-if takes 'FIGURE>10%%' for a rise or 'FIGURE<10%%' for a fall, in quotes, not '%s'",
			 text);
}

static bool names(const char *text, const char *name)
{
	size_t len = strlen(name);

	return starts(text, name) && len + strspn(text + len, " ") == name_length(text);
}

/* Several workloads have the same names, so each is given once. */
static struct error *list_figures(const struct diff *diff, const char *text)
{
	char *list __free = NULL;

	for_each(figure, diff->figures, diff->nr_figures) {
		char *safe __free = text_escape(figure->name, TEXT_ASCII);
		const struct diff_figure *first = diff->figures;

		while (!same(first->name, figure->name))
			first++;
		if (first == figure)
			append(&list, "\n", "  %s", safe);
	}
	fprintf(stderr, "These are the figures%s:\n%s\n",
		*diff->workloads->name ? ", which may follow a workload's name and a slash" : "", list);
	return error_new("--fail-if '%s' names none of those figures", text);
}

/* A sum without events was measured, and has not changed. */
static bool can_judge(const struct diff_figure *figure)
{
	const struct stats *sides = figure->total.sides;

	if (figure->workload->sides[OLD].failed || figure->workload->sides[NEW].failed)
		return false;
	return figure->evidence >= DIFF_IN_NOISE ||
	       (figure->unit.rate && MIN(sides[OLD].count, sides[NEW].count) > 1);
}

static void judge(struct gate *gate, double risk)
{
	const struct diff_figure *figure = gate->figure;
	const struct change *change = &gate->change;
	double from = as_shown(figure)->sides[OLD].mean, to = as_shown(figure)->sides[NEW].mean;
	bool shown;

	gate->change = diff_change(figure, as_shown(figure), risk);
	shown = (gate->sign > 0 ? change->low : -change->high) > fabs(gate->percent);
	/* A change from nothing, or to it, is greater than any limit. */
	if ((!from || !to) && gate->sign * (to - from) > 0)
		shown = change->conclusive || figure->evidence == DIFF_BEYOND_NOISE;
	if (can_judge(figure) && shown && goes_one_way(figure))
		gate->result = GATE_FAILED;
	else if (!can_judge(figure) || (figure->presence && gate->sign * (to - from) > 0))
		gate->result = GATE_UNKNOWN;
}

/* A few stray events do not make a cost one of a workload's figures. */
static bool is_substantial(const struct diff_figure *figure)
{
	const struct diff_side *sides = figure->workload->sides;

	return figure->unit.rate || enough(figure->events[OLD] / sides[OLD].count) ||
	       enough(figure->events[NEW] / sides[NEW].count);
}

/* A name without a workload's is that of each one that has the figure. */
static bool add_gates(struct diff *diff, struct gate *gate, bool even_slight)
{
	size_t before = diff->nr_gates;

	for_each(figure, diff->figures, diff->nr_figures) {
		gate->figure = figure;
		if ((names(gate->text, figure->name) || names(gate->text, full_name(figure).s)) &&
		    (even_slight || is_substantial(figure)))
			*push(diff->gates, diff->nr_gates) = *gate;
	}
	return diff->nr_gates > before;
}

struct error *gates_judge(struct diff *diff, const struct values *texts)
{
	for_each(text, texts->items, texts->count) {
		struct gate gate;
		struct error *error = gate_parse(&gate, *text);

		if (error || !(add_gates(diff, &gate, false) || add_gates(diff, &gate, true)))
			return error ?: list_figures(diff, *text);
	}
	for_each(gate, diff->gates, diff->nr_gates)
		judge(gate, RISK / diff->nr_gates);
	return NULL;
}
