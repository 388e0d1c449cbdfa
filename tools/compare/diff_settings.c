// SPDX-License-Identifier: GPL-2.0
/* Finds the settings that differ between the sides, or within one. */
#include "compare/diff.h"
#include "core/render/json.h"
#include "runs/runs.h"

#define KERNEL "kernel"

/* A value is empty where a recording does not say. */
static void add(struct json_object *settings, const char *name, const char *value)
{
	if (*value)
		json_add_text(settings, name, phrase("%.200s", value).s);
}

/* By name, in this order. */
static struct json_object *list_settings(const struct snapshot *window)
{
	struct json_object *list = must(json_object_new_object());
	const struct machine_row *machine = GET(window, machine);

	add(list, KERNEL, machine->kernel);
	add(list, "balancing", describe_balancing(machine->balancing).s);
	add(list, "THP", machine->thp);
	add(list, "THP defrag", machine->thp_defrag);
	add(list, "sizes of THP set apart", *thp_exceptions(machine).s ? thp_exceptions(machine).s : "none");
	add(list, "demotion", machine->demotion);
	add(list, "zone_reclaim_mode", machine->zone_reclaim_mode);
	add(list, "architecture", machine->arch);
	add(list, "page size", text_bytes(machine->page_size).s);
	add(list, "CPUs", text_count(machine->nr_cpus).s);
	add(list, "nodes", text_count(ROWS(window, node)).s);
	add(list, "scope", ROWS(window, scope) ? describe_scope(window).s : "the whole machine");
	add(list, "numacost", GET(window, module)->version);
	add(list, "probes", GET(window, module)->probes);
	add(list, "hooks", uses_kprobes(window) ? "kprobes" : "ftrace");
	add(list, "kind of recording", ROWS(window, run) ? "a run" : "one without a command");
	add(list, "command", GET(window, run)->command);
	for_each_row(row, window, setting)
		add(list, row->name, row->value);
	return list;
}

/* Of two runs on the @side of that name; or with NULL, of an old and a new one. */
static void compare(struct diff *diff, const struct report *a, const struct report *b, const char *side)
{
	struct json_object *first = list_settings(&a->window), *second = list_settings(&b->window);

	json_object_object_foreach(first, name, value) {
		const char *old = json_object_get_string(value);
		const char *new = json_object_get_string(json_object_object_get(second, name)) ?: old;

		if (!same(old, new) && side)
			remark(&diff->notes, "%s: its runs differ in %s", side, name);
		else if (!same(old, new) && !same(name, KERNEL))
			remark(&diff->settings, "%s: was %s, is %s", name, old, new);
	}
	json_object_put(first);
	json_object_put(second);
}

void diff_compare_settings(struct diff *diff)
{
	for_each(workload, diff->workloads, diff->nr_workloads) {
		const struct diff_side *sides = workload->sides;

		if (fewest_runs(workload))
			compare(diff, *sides[OLD].reports, *sides[NEW].reports, NULL);
		for (int i = OLD; i <= NEW; i++) {
			for_each(report, sides[i].reports, sides[i].count) {
				const struct window_row *window = GET(&(*report)->window, window);

				compare(diff, *sides[i].reports, *report, side_names[i]);
				if (window->reloads || window->probe_changes || (*report)->settings_changed)
					remark(&diff->notes, "%s: probes or settings changed on the way",
					       side_names[i]);
			}
		}
	}
}
