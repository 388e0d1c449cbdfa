// SPDX-License-Identifier: GPL-2.0
/* Finds the settings that differ between the sides, or within one. */
#include "compare/diff.h"
#include "runs/runs.h"

#define KERNEL "kernel"

/* A value is empty where a recording does not say. */
struct settings {
	struct setting {
		const char *name;
		struct phrase value;
	} items[32];
	size_t count;
};

static void add(struct settings *settings, const char *name, const char *value)
{
	if (*value && settings->count < ARRAY_SIZE(settings->items))
		settings->items[settings->count++] = (struct setting) { name, phrase("%.200s", value) };
}

static void list_settings(struct settings *list, const struct snapshot *window)
{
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
}

/* Of two runs on the @side of that name; or with NULL, of an old and a new one. */
static void compare(struct diff *diff, const struct report *a, const struct report *b, const char *side)
{
	struct settings first = {}, second = {};

	list_settings(&first, &a->window);
	list_settings(&second, &b->window);
	for_each(old, first.items, first.count) {
		for_each(new, second.items, second.count) {
			if (!same(old->name, new->name) || same(old->value.s, new->value.s))
				continue;
			if (side)
				remark(&diff->notes, "%s: its runs differ in %s", side, old->name);
			else if (!same(old->name, KERNEL))
				remark(&diff->settings, "%s: was %s, is %s", old->name, old->value.s,
				       new->value.s);
		}
	}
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
