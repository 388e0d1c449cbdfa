// SPDX-License-Identifier: GPL-2.0
/* The report as JSON. docs/reference.md is its contract. */
#include "render/json.h"
#include "render/render.h"

#define ALWAYS NR_FIGURES

static const struct section {
	const char *key;
	enum table_id table;
	enum figure figure;
} sections[] = {
	{ "module", TABLE_module, ALWAYS },
	{ "faults", TABLE_fault, FIGURE_FAULTS },
	{ "untimed", TABLE_untimed, ALWAYS },
	{ "hints", TABLE_hint, FIGURE_HINTS },
	{ "migrations", TABLE_migration, FIGURE_ROUTES },
	{ "migration_calls", TABLE_calls, FIGURE_CALLS },
	{ "migration_latency", TABLE_latency, FIGURE_ROUTES },
	{ "node_pairs", TABLE_pair, FIGURE_ROUTES },
	{ "phases", TABLE_phase, FIGURE_PHASES },
	{ "stayed", TABLE_stayed, FIGURE_OUTCOMES },
	{ "scanner", TABLE_scanner, FIGURE_SCANS },
	{ "skipped_scans", TABLE_skip, FIGURE_SKIPS },
	{ "task_moves", TABLE_task_move, FIGURE_TASKS },
	{ "slow_events", TABLE_slow, ALWAYS },
};

static void add_if(struct json_object *object, const char *key, bool measured, u64 value)
{
	if (measured)
		json_add_u64(object, key, value);
	else
		json_add(object, key, NULL);
}

static void add_stall(struct json_object *document, const struct summary *sum)
{
	bool timed = sum->has[FIGURE_FAULTS] && sum->has[FIGURE_HINTS];
	struct json_object *stall;

	if (!sum->has[FIGURE_HINTS] && !sum->has[FIGURE_SCANS]) {
		json_add(document, "stall", NULL);
		return;
	}
	stall = json_add_object(document, "stall");
	json_add_u64(stall, "total_ns", sum->stall_ns);
	add_if(stall, "hint_ns", timed, sum->hint_ns);
	add_if(stall, "followup_ns", timed && sum->has[FIGURE_OUTCOMES], sum->followup_ns);
	add_if(stall, "scan_ns", sum->has[FIGURE_SCANS], sum->scan_ns);
	add_if(stall, "outside_ns", sum->has[FIGURE_CALLS], sum->outside_ns);
	add_if(stall, "in_fault_migration_ns", timed, sum->in_fault_ns);
	add_if(stall, "offcpu_ns", timed, sum->offcpu_ns);
	add_if(stall, "wait_ns", sum->has[FIGURE_WAITS], sum->wait_ns);
}

static void add_payer(struct json_object *array, const struct payer *payer, bool by_cgroup)
{
	static const char *const private[] = { "reapers", "nr_mems", "flow_src", "flow_dst" };
	static const char *const personal[] = { "id", "pid", "comm" };
	struct json_object *object = json_add(array, NULL, json_row(TABLE_process, &payer->row));

	for (size_t i = 0; i < ARRAY_SIZE(private); i++)
		json_object_object_del(object, private[i]);
	for (size_t i = 0; by_cgroup && i < ARRAY_SIZE(personal); i++)
		json_object_object_del(object, personal[i]);
	if (by_cgroup)
		json_add_u64(object, "processes", payer->processes);
	json_add_text(object, "cgroup", payer->cgroup);
	json_add_bool(object, "marked", payer->marked);
	json_add_bool(object, "other", !payer->processes);
}

static void add_payers(struct json_object *array, const struct report *report, bool by_cgroup)
{
	struct selection selection = report->selection;
	struct payers payers;

	selection.by_cgroup = by_cgroup;
	payers_list(&payers, &report->window, &selection);
	for (size_t i = 0; i < payers.count; i++)
		add_payer(array, &payers.items[i], by_cgroup);
	add_payer(array, &payers.other, by_cgroup);
	free(payers.items);
}

static void add_timeline(struct json_object *document, const struct report *report)
{
	struct json_object *array = json_add_array(document, "timeline");

	for (size_t i = 0; i < report->timeline.count; i++) {
		const struct point *point = &report->timeline.points[i];
		struct json_object *object = json_add_object(array, NULL);

		json_add_u64(object, "start_ns", point->start_ns);
		json_add_u64(object, "window_ns", point->ns);
		json_add_u64(object, "hint_faults", point->hints);
		json_add_u64(object, "hint_local", point->hints_local);
		json_add_u64(object, "pages_migrated", point->pages);
		json_add_u64(object, "stall_ns", point->stall_ns);
	}
	add_if(document, "settled_ns", report->convergence.settled, report->convergence.settled_ns);
	json_add_u64(document, "samples", report->timeline.samples);
}

static void add_health(struct json_object *health, const struct report *report)
{
	static const char *const verdicts[] = { "agrees", "in_flight", "differs" };
	struct json_object *array, *object;

	json_add_u64(health, "lost", report->summary.lost);
	json_add(health, "lost_by_kind", json_table(&report->window, TABLE_lost));
	array = json_add_array(health, "unavailable");
	for_each_row(probe, &report->window, probe) {
		if (!same(probe->state, "unavailable"))
			continue;
		object = json_add_object(array, NULL);
		json_add_text(object, "probe", probe->name);
		json_add_text(object, "why", probe->why);
	}
	json_add(health, "probes", json_table(&report->window, TABLE_probe));
	json_add_bool(health, "reloaded", GET(&report->window, window)->reloads);
	json_add_bool(health, "probes_changed", GET(&report->window, window)->switches);
	json_add_bool(health, "cut_short", report->cut_short);
	array = json_add_array(health, "vmstat");
	for (size_t i = 0; i < report->audits.count; i++) {
		const struct audit *item = &report->audits.items[i];

		object = json_add_object(array, NULL);
		json_add_text(object, "name", item->name);
		json_add_u64(object, "module", item->module);
		json_add_u64(object, "kernel", item->kernel);
		json_add_text(object, "verdict", verdicts[item->verdict]);
	}
}

void render_json(const struct output *out, const struct report *report)
{
	const struct snapshot *window = &report->window;
	const struct summary *sum = &report->summary;
	struct json_object *document = json_document(), *object;

	json_add_machine(document, window);
	json_add_u64(document, "window_ns", sum->window_ns);
	add_stall(document, sum);
	for (const struct section *at = sections; at < sections + ARRAY_SIZE(sections); at++)
		json_add(document, at->key, at->figure == ALWAYS || sum->has[at->figure] ?
					    json_table(window, at->table) : NULL);
	if (sum->has[FIGURE_SCANS] && !sum->has[FIGURE_PTES])
		json_add(json_object_object_get(document, "scanner"), "ptes", NULL);
	json_add_u64(document, "slow_event_count", GET(window, slow_total)->count);
	if (sum->has[FIGURE_ROUTES]) {
		object = json_add_object(document, "pingpong");
		json_add_u64(object, "pages", sum->pingpong_pages);
		json_add_bool(object, "sampled", GET(window, pingpong)->sampled_moves);
	} else {
		json_add(document, "pingpong", NULL);
	}
	add_payers(json_add_array(document, "processes"), report, false);
	add_payers(json_add_array(document, "cgroups"), report, true);
	add_timeline(document, report);
	json_add_findings(document, &report->findings);
	add_health(json_add_object(document, "health"), report);
	json_print(out, document);
}
