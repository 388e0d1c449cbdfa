// SPDX-License-Identifier: GPL-2.0
/* The report as JSON. docs/reference.md is its contract. */
#include "core/render/json.h"
#include "core/render/render.h"

static const struct section {
	const char *key;
	enum table_id table;
} sections[] = {
	{ "module", TABLE_module },
	{ "faults", TABLE_fault },
	{ "guest_faults", TABLE_guest_fault },
	{ "fault_kinds", TABLE_fault_kind },
	{ "throttling", TABLE_throttle },
	{ "collapses", TABLE_collapse },
	{ "thp_splits", TABLE_thp_split },
	{ "hints", TABLE_hint },
	{ "migrations", TABLE_migration },
	{ "migration_calls", TABLE_calls },
	{ "migration_latency", TABLE_latency },
	{ "node_pairs", TABLE_pair },
	{ "phases", TABLE_phase },
	{ "stayed", TABLE_stayed },
	{ "scanner", TABLE_scanner },
	{ "skipped_scans", TABLE_skip },
	{ "task_moves", TABLE_task_move },
	{ "slow_events", TABLE_slow },
	{ "open_faults", TABLE_open_fault },
	{ "open_total", TABLE_open_total },
};

/* Each of these is null unless the user asked for what fills the table @sign. */
static const struct {
	struct section section;
	enum table_id sign;
} requested[] = {
	{ { "node_costs", TABLE_node_cost }, TABLE_node_cost },
	{ { "placement", TABLE_placement }, TABLE_looks },
	{ { "placement_threads", TABLE_residence }, TABLE_looks },
	{ { "placement_processes", TABLE_watched }, TABLE_looks },
	{ { "placement_looks", TABLE_looks }, TABLE_looks },
};

static void add_process_fates(struct json_object *object, const struct payer *payer,
			      const struct summary *sum)
{
	struct fates fates = fates_of_process(&payer->row);

	if (has(sum, FIGURE_FATES) && !payer->other)
		json_add_fates(json_add_object(object, "fates"), &fates);
	else
		json_add(object, "fates", NULL);
}

static void add_payers(struct json_object *array, const struct report *report, bool by_cgroup)
{
	struct selection selection = report->selection;
	struct payer *payers __free = NULL, *payer;
	/* Scripts count on these being numbers. */
	u64 measured = report->summary.measured | FIGURE_SCANS | FIGURE_HINTS;

	selection.by_cgroup = by_cgroup;
	payers = payers_list(&report->payers, &report->window, &selection, 0);
	for (payer = payers; payer; payer = payer_next(payer)) {
		struct json_object *object = json_row(TABLE_process, &payer->row, measured);

		for_each_field(field, TABLE_process)
			if (by_cgroup && field->personal)
				json_object_object_del(object, field->name);
		if (by_cgroup) {
			json_add_u64(object, "processes", payer->processes);
			json_add_u64(object, "folded", payer->folded);
		}
		if (!by_cgroup)
			add_process_fates(object, payer, &report->summary);
		json_add_text(object, "cgroup", payer->cgroup);
		json_add_bool(object, "marked", payer->marked);
		json_add_bool(object, "other", payer->other);
		json_add(array, NULL, json_seal(object));
	}
}

/* A row alone does not tell whether its folios moved in batches. */
static void allow_for_batches(struct json_object *document, const struct snapshot *window)
{
	struct json_object *reasons = NULL, *pairs = NULL;
	struct latency latency;

	json_object_object_get_ex(document, "migration_latency", &reasons);
	json_object_object_get_ex(document, "node_pairs", &pairs);
	for (size_t i = 0; reasons && i < ROWS(window, latency); i++) {
		latency = latency_of_reason(window, window->tables[TABLE_latency].rows[i]);
		json_add_percentiles(json_object_array_get_idx(reasons, i), &latency);
	}
	for (size_t i = 0; pairs && i < ROWS(window, pair); i++) {
		latency = latency_of_pair(window, window->tables[TABLE_pair].rows[i]);
		json_add_percentiles(json_object_array_get_idx(pairs, i), &latency);
	}
}

static void add_timeline(struct json_object *document, const struct report *report)
{
	json_add_rows(document, "timeline", TABLE_point, report->timeline.points,
		      report->timeline.count);
	json_add_if(document, "settled_ns", report->trend.moves == MOVES_SETTLED,
		    report->trend.until_ns);
	json_add_u64(document, "samples", report->timeline.samples);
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
	json_add_bool(health, "kprobes", hooks_trap(window));
	json_add_bool(health, "reloaded", GET(window, window)->reloads);
	json_add_bool(health, "probes_changed", GET(window, window)->probe_changes);
	json_add_bool(health, "settings_changed", report->settings_changed);
	json_add_bool(health, "cut_short", report->cut_short);
	json_add_u64(health, "folded_processes", report->payers.dropped);
	json_add_u64(health, "folded_cgroups", report->payers.ledger.folded);
	array = json_add_array(health, "vmstat");
	for_each(item, report->audits.items, report->audits.count) {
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
	struct json_object *document = json_document(), *object;

	json_add_machine(document, window);
	json_add_span(document, &report->span);
	json_add(document, "stall",
		 has(sum, FIGURE_STALL) ? json_row(TABLE_stall, &sum->stall, sum->measured) : NULL);
	for_each_in(section, sections)
		json_add(document, section->key, json_table(window, section->table, sum->measured));
	allow_for_batches(document, window);
	json_add(document, "untimed", json_row(TABLE_untimed, &sum->untimed, sum->measured));
	json_add_tiers(document, window);
	json_add(document, "tier_moves", !sum->tiered || !has(sum, FIGURE_ROUTES) ? NULL :
		 json_row(TABLE_tier_moves, &sum->tiers, sum->measured));
	json_add_u64(document, "slow_event_count", GET(window, slow_total)->count);
	if (has(sum, FIGURE_ROUTES)) {
		object = json_add_object(document, "pingpong");
		json_add_u64(object, "pages", sum->pingpong_pages);
		json_add_bool(object, "sampled", GET(window, pingpong)->sampled_moves);
	} else {
		json_add(document, "pingpong", NULL);
	}
	json_add_worth(document, window, sum);
	for_each_in(item, requested)
		json_add(document, item->section.key, !window->tables[item->sign].count ? NULL :
			 json_table(window, item->section.table, ALL_MEASURED));
	add_payers(json_add_array(document, "processes"), report, false);
	add_payers(json_add_array(document, "cgroups"), report, true);
	add_timeline(document, report);
	json_add_rows(document, "findings", TABLE_finding, report->findings.items,
		      report->findings.count);
	add_health(json_add_object(document, "health"), report);
	json_print(out, document);
}
