// SPDX-License-Identifier: GPL-2.0
/* The parts and wholes in the tables and sentences of a report. */
#include <ctype.h>

#include "wholes.h"

/* A number as the text has it, with its unit; NAN for none. */
static double figure(const char *text)
{
	char *unit;
	double value = *text == '<' ? 0.01 : strtod(text, &unit);

	if (*text == '<' || !isdigit(*text))
		return *text == '<' ? value : NAN;
	return value * (starts(unit, "us") ? 1e3 : starts(unit, "ms") ? 1e6 : *unit == 's' ? 1e9 : 1);
}

static double after(const char *text, const char *words)
{
	const char *at = strstr(text, words);

	return at ? figure(at + strlen(words)) : NAN;
}

/* The cell of @line that ends where @heading does in @head. */
static double cell(const char *head, const char *line, const char *heading)
{
	const char *at = strstr(head, phrase(" %s", heading).s);
	size_t end = at ? at - head + 1 + strlen(heading) : 0;

	if (!at || end > strlen(line))
		return NAN;
	while (end && line[end - 1] != ' ')
		end--;
	return figure(line + end);
}

/*
 * In each row of the tables whose head has the word @rows, a part is a column. A whole
 * that ends in a space is what follows those words in the prose, as both do without @rows.
 */
static const struct bound text_rules[] = {
	{ "P99", "MAX", "TOTAL" }, { "FLOWS", "MiB BACK", "MiB" },
	{ "MINOR", "TOTAL", "All faults took " },
	{ "MOSTLY", "FAULTS", "All faults took " }, { "CGROUP", "COST", "Balancing cost " },
	{ "HINTS", "STALL", "Balancing stall " }, { "HINTS", "SCAN", "STALL" },
	{ "HINTS", "SCAN", ", scans " }, { "OVER TIME", "STALL", "Balancing stall " },
	{ "CGROUP", "THROTTLED", "memory.high took " }, { "PENDING", "PENDING", "MOVED" },
	{ "DEMOTING", "MiB DEMOTED", "promoted and " },
	{ NULL, "Pages bounce between nodes: ", " MiB of the " },
	{ NULL, "Those faults spent ", ": hint faults " }, { NULL, "Balancing cost ", "Balancing stall " },
	{ NULL, "Threads waited ", "All faults took " },
	{ NULL, "Page faults cost ", "All faults took " },
};

static void check_row(const char *form, const char *text, const char *head, const char *line)
{
	double earlier = cell(head, line, "EARLIER");

	for_each_in(rule, text_rules)
		if (rule->rows && strstr(head, rule->rows))
			compare(form, rule->part, cell(head, line, rule->part),
				rule->whole[strlen(rule->whole) - 1] == ' ' ?
				after(text, rule->whole) : cell(head, line, rule->whole));
	compare(form, "the fates", cell(head, line, "AGAIN") + cell(head, line, "FREED") +
		cell(head, line, "KEPT") + cell(head, line, "PENDING"),
		cell(head, line, "MOVED") + (isnan(earlier) ? 0 : earlier));
}

void check_text(const char *form, char *text)
{
	char *prose __free = NULL, *line, *head = NULL, *to = text;

	/* The web page has the text's tables, escaped. */
	for (char *from = text; *from; from++)
		*to++ = starts(from, "&#") ? (char)strtol(from + 2, &from, 10) : *from;
	*to = '\0';
	prose = must(strdup(text));
	for (char *at = prose; (at = strchr(at, '\n'));)
		*at = ' ';
	for (char *at = prose; (at = strchr(at + 1, '%'));)
		compare(form, "a share", at[-3] == ' ' || at[-2] == ' ' ? 0 : figure(at - 3), 100);
	for_each_in(rule, text_rules)
		if (!rule->rows)
			compare(form, rule->part, after(prose, rule->part), after(prose, rule->whole));
	for (bool first = true; (line = strsep(&text, "\n")); first = !*line || same(line, "<pre>")) {
		if (first || !*line || isupper(*line))
			head = first ? line : NULL;
		else if (head)
			check_row(form, prose, head, line);
	}
}

/* A rule whose words no text has any more would pass unnoticed. */
const char *unused_text_rule(void)
{
	for_each_in(rule, text_rules)
		if (!was_compared(rule->part))
			return rule->part;
	return NULL;
}
