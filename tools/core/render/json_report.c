// SPDX-License-Identifier: GPL-2.0
/* The report as JSON. docs/reference.md is its contract. */
#include "core/render/json.h"

/* Scripts count on some figures being numbers while their @probe is off, if the module has it. */
static u64 if_built(const struct report *report, const char *probe, enum figure figure)
{
	bool built = max_row(row, &report->window, probe, fired, same(row->name, probe));

	return built || !ROWS(&report->window, probe) ? figure : 0;
}

void json_add_payers(struct json_object *array, const struct report *report, bool by_cgroup)
{
	struct payer *payers __free = payers_list(report, by_cgroup, NULL, 0);
	u64 measured = report->summary.measured | FIGURE_HINTS |
		       if_built(report, "scanner", FIGURE_SCANS);

	for_each_payer(payer, payers) {
		struct json_object *object = json_row(TABLE_process, &payer->row, measured);

		for_each_field(field, TABLE_process)
			if (by_cgroup && field->personal)
				json_object_object_del(object, field->name);
		if (by_cgroup) {
			json_add_u64(object, "processes", payer->processes);
			json_add_u64(object, "folded", payer->folded);
		} else {
			call_subjects(process_json, object, report, payer);
		}
		if (payer->cgroup)
			json_add_text(object, "cgroup", payer->cgroup);
		json_add_bool(object, "marked", payer->marked);
		json_add_bool(object, "other", payer->other);
		json_add(array, NULL, json_seal(object));
	}
}

static void add_health(struct json_object *health, const struct report *report)
{
	static const char *const verdicts[] = { "agrees", "in_flight", "differs" };
	const struct snapshot *window = &report->window;
	struct json_object *array, *object;

	json_add_u64(health, "lost", report->summary.lost);
	json_add(health, "lost_by_kind", json_table(window, TABLE_lost, ALL_MEASURED));
	array = json_add_array(health, "unavailable");
	for_each_row(probe, window, probe) {
		if (!same(probe->state, "unavailable"))
			continue;
		object = json_add_object(array, NULL);
		json_add_text(object, "probe", probe->name);
		json_add_text(object, "why", probe->failure);
	}
	json_add(health, "probes", json_table(window, TABLE_probe, ALL_MEASURED));
	json_add_bool(health, "kprobes", uses_kprobes(window));
	json_add_bool(health, "reloaded", GET(window, window)->reloads);
	json_add_bool(health, "probes_changed", GET(window, window)->probe_changes);
	json_add_bool(health, "settings_changed", report->settings_changed);
	json_add_bool(health, "cut_short", report->cut_short);
	json_add_bool(health, "scope_derived", GET(window, scope)->derived);
	json_add_u64(health, "folded_processes", report->payers.dropped);
	json_add_u64(health, "folded_cgroups", report->payers.folded);
	array = json_add_array(health, "vmstat");
	for_each(item, report->checks.items, report->checks.count) {
		object = json_add_object(array, NULL);
		json_add_text(object, "name", item->counters);
		json_add_u64(object, "module", item->module);
		json_add_u64(object, "kernel", item->kernel);
		json_add_text(object, "verdict", verdicts[item->verdict]);
	}
}

void render_json(const struct output *out, const struct report *report)
{
	const struct snapshot *window = &report->window;
	const struct summary *sum = &report->summary;
	struct json_object *document = json_document();

	json_add_machine(document, window);
	json_add_span(document, &report->span);
	json_add(document, "stall",
		 has(sum, FIGURE_STALL) ? json_row(TABLE_stall, &sum->stall, sum->measured) : NULL);
	for (enum table_id id = 0; id < nr_tables; id++)
		if (schema_of(id)->json)
			json_add(document, schema_of(id)->json,
				 json_table(window, id, sum->measured));
	json_add(document, "untimed", !has(sum, FIGURE_DETAIL) ? NULL :
		 json_row(TABLE_untimed, &sum->untimed, if_built(report, "thp", FIGURE_THP)));
	json_add_u64(document, "slow_event_count", GET(window, slow_total)->count);
	json_add_u64(document, "samples", report->samples);
	json_add_payers(json_add_array(document, "processes"), report, false);
	for_each_section(section, ALL_CHAPTERS)
		if (section->json)
			section->json(document, report);
	add_health(json_add_object(document, "health"), report);
	json_print(out, document);
}
