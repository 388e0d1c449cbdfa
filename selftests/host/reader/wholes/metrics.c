// SPDX-License-Identifier: GPL-2.0
/* The parts and wholes in the Prometheus metrics. */
#include "wholes.h"

/* The sum of the series of @name that have @labels. */
static double metric(const char *text, const char *name, const char *labels)
{
	struct phrase start = phrase("\nnumacost_%s", name);
	double sum = 0;

	while ((text = strstr(text + 1, start.s))) {
		struct phrase line = phrase("%.*s", (int)strcspn(text + 1, "\n"), text + 1);

		sum += strstr(line.s, labels) ? strtod(strrchr(line.s, ' '), NULL) : 0;
	}
	return sum;
}

void check_metrics(const char *text)
{
	static const struct bound rules[] = {
		{ "src=\"0\",dst=\"1\"", "pingpong_pages", "migrated_pages" },
		{ "src=\"2\",dst=\"0\"", "pingpong_pages", "migrated_pages" },
		{ "class=\"minor\"", "fault_cause_seconds", "fault_duration_seconds_sum" },
		{ "", "fault_kind_seconds", "fault_duration_seconds_sum" },
		{ "", "stall_cause_seconds", "stall_seconds" }, { "", "cost_seconds", "stall_seconds" },
		{ "", "demoted_pages", "migrated_pages" }, { "", "promoted_pages", "migrated_pages" },
	};

	for_each_in(rule, rules)
		compare("metrics", rule->part, metric(text, rule->part, rule->rows),
			metric(text, rule->whole, rule->rows));
}
