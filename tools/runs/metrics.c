// SPDX-License-Identifier: GPL-2.0
/* Parses and compiles the values of --metric. */
#include "runs/runs.h"

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
#define FILLERS " \t*+?^$"

/* Whether there is text beside its group. Without any, it would match every number. */
static bool has_context(const char *expression)
{
	const char *first = strchr(expression, '('), *last = strrchr(expression, ')');

	return first && last && (expression + strspn(expression, FILLERS) < first ||
				 last[1 + strspn(last + 1, FILLERS)]);
}

struct error *metrics_add(struct metrics *metrics, const char *text)
{
	size_t len = strspn(text, NAME_BYTES);
	struct metric metric = {};
	char problem[128];
	int err;

	if (text[len] == '=' && len < sizeof(metric.name))
		memcpy(metric.name, text, len);
	for_each(other, metrics->items, metrics->count)
		if (!*other->name || !*metric.name || same(other->name, metric.name))
			return error_new("each of several --metric needs a name of its own, as in --metric 'p99=99th percentile: ([0-9.]+)'");
	err = regcomp(&metric.whole, text, REG_EXTENDED);
	regerror(err, &metric.whole, problem, sizeof(problem));
	if (err)
		return error_new("--metric '%s': %s", text, problem);
	metric.has_rest = *metric.name && has_context(text + len + 1) &&
			  !regcomp(&metric.rest, text + len + 1, REG_EXTENDED);
	*push(metrics->items, metrics->count) = metric;
	return NULL;
}

void metrics_free(struct metrics *metrics)
{
	for_each(metric, metrics->items, metrics->count) {
		regfree(&metric->whole);
		if (metric->has_rest)
			regfree(&metric->rest);
	}
	free(metrics->items);
}
