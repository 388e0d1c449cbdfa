// SPDX-License-Identifier: GPL-2.0
/* The parts and wholes in a report's JSON, and in that of diff. */
#include <sys/mman.h>
#include <unistd.h>

#include "compare/diff.h"
#include "core/render/json.h"
#include "core/render/json.h"
#include "wholes.h"

/* The sum of the numbers at @path, in which * is any member and + joins paths. */
static double sum_at(struct json_object *at, const char *path)
{
	size_t len = strcspn(path, ".+");
	const char *rest = path + len + (path[len] == '.'), *plus = strchr(path, '+');
	double sum = 0;

	if (plus)
		return sum_at(at, phrase("%.*s", (int)(plus - path), path).s) + sum_at(at, plus + 1);
	if (!*path)
		return json_object_get_double(at);
	if (*path != '*')
		return sum_at(json_object_object_get(at, phrase("%.*s", (int)len, path).s), rest);
	if (json_object_is_type(at, json_type_array)) {
		for (size_t i = 0; i < json_object_array_length(at); i++)
			sum += sum_at(json_object_array_get_idx(at, i), rest);
	} else if (at) {
		for (struct lh_entry *entry = json_object_get_object(at)->head; entry; entry = entry->next)
			sum += sum_at(lh_entry_v(entry), rest);
	}
	return sum;
}

#define FATES_OF(at) at "moved_again_pages+" at "freed_pages+" at "kept_pages+" at "pending_pages"
#define PAYER_RULES(rows)								\
	{ rows, "fault_ns", "/faults.*.total_ns" }, { rows, "stall_ns", "/stall.total_ns" },	\
	{ rows, "cost_ns", "/stall.cost_ns" }, { rows, "scan_ns", "/stall.scan_ns" },	\
	{ rows, "wait_ns", "/stall.wait_ns" }, { rows, "hint_faults", "/hints.*.count" },	\
	{ rows, "throttle_ns", "/throttling.total_ns" },				\
	{ rows, "pages_migrated", "/migrations.*.pages" }

/* In each row of @rows, or in the document. A whole that starts with / is the document's. */
static const struct bound json_rules[] = {
	{ "faults", "causes.*", "total_ns" }, { "faults", "offcpu_ns", "total_ns" },
	{ "faults", "max_ns", "total_ns" }, { "faults", "p50_ns", "p99_ns" },
	{ "fault_kinds", "total_ns", "/faults.*.total_ns" },
	{ NULL, "stall.causes.*", "stall.total_ns" }, { NULL, "stall.cost_ns", "stall.total_ns" },
	{ NULL, "stall.in_fault_migration_ns", "stall.hint_ns" },
	{ NULL, "stall.offcpu_ns", "stall.hint_ns+stall.followup_ns" },
	{ NULL, "throttling.causes.*", "throttling.total_ns" },
	{ NULL, "phases.*.total_ns", "migrations.*.total_ns" },
	{ NULL, "migration_calls.*.mmu_notifier_ns", "migrations.*.total_ns" },
	{ NULL, "node_pairs.*.pingpong_pages+node_pairs.*.tier_return_pages", "migrations.*.pages" },
	{ NULL, "pingpong.pages", "migrations.*.pages" },
	{ NULL, "tier_moves.back_up_pages+tier_moves.back_down_pages",
	  "tier_moves.promoted_pages+tier_moves.demoted_pages+tier_moves.other_pages" },
	{ NULL, "tier_moves.kswapd_pages", "tier_moves.demoted_pages" },
	{ NULL, "tier_moves.kswapd_ns", "tier_moves.demoted_ns" },
	{ NULL, FATES_OF("fates."), "fates.moved_pages+fates.earlier_pages" },
	{ NULL, "fates.moved_pages", "break_even.*.pages" },
	{ NULL, "fates.freed_at_exit_pages", "fates.freed_pages" },
	{ NULL, "fates.kept_local_pages+fates.kept_remote_pages", "fates.kept_pages" },
	{ "fates/routes", FATES_OF(""), "moved_pages+earlier_pages" },
	{ "fates/routes", "pending_pages", "/fates.pending_pages" },
	{ "processes", FATES_OF("fates."), "fates.moved_pages+fates.earlier_pages" },
	{ "processes", "fates.moved_pages", "/fates.moved_pages" },
	{ "processes", "fates.kept_pages", "/fates.kept_pages" },
	{ "processes", "fates.pending_pages", "/fates.pending_pages" },
	{ "processes", "demoted_pages", "/tier_moves.demoted_pages" },
	{ "processes", "causes.*", "fault_ns" }, { "processes", "hint_local", "hint_faults" },
	{ "timeline", "stall_ns", "/stall.total_ns" }, { "timeline", "hint_local", "hint_faults" },
	PAYER_RULES("processes"), PAYER_RULES("cgroups"),
};

void check_json(const char *text)
{
	struct json_object *document = must(json_tokener_parse(text));

	for_each_in(rule, json_rules) {
		struct json_object *rows = document, *row = document;

		if (rule->rows)
			json_pointer_getf(document, &rows, "/%s", rule->rows);
		for (size_t i = 0; i < (rule->rows ? json_object_array_length(rows) : 1); i++) {
			row = rule->rows ? json_object_array_get_idx(rows, i) : row;
			compare("JSON", rule->part, sum_at(row, rule->part), *rule->whole == '/' ?
				sum_at(document, rule->whole + 1) : sum_at(row, rule->whole));
		}
	}
	json_object_put(document);
}

void check_diff(char *path)
{
	static const struct bound rules[] = {
		{ .part = "moved back", "moved" }, { .part = "moved by the balancer", "moved" },
		{ .part = "balancing cost", "balancing stall" }, { .part = "scanner", "balancing stall" },
		{ .part = "waits for migrations", "all faults" },
		{ .part = "all faults: running", "all faults" },
	};
	struct json_object *document, *figures, *by_name = json_object_new_object();
	int fd = memfd_create("diff", 0);
	struct phrase output = phrase("/proc/self/fd/%d", fd);

	cmd_diff(&(struct options) {
		.output = output.s, .json = true, .args = (char *[]) { path, path },
	});
	document = must(json_object_from_fd(fd));
	figures = json_object_object_get(document, "figures");
	for (size_t i = 0; i < json_object_array_length(figures); i++) {
		struct json_object *row = json_object_array_get_idx(figures, i);

		json_add_real(by_name, json_object_get_string(json_object_object_get(row, "name")),
			      sum_at(row, "new"));
	}
	for_each_in(rule, rules)
		compare("diff", rule->part, sum_at(by_name, rule->part), sum_at(by_name, rule->whole));
	json_object_put(by_name);
	json_object_put(document);
	close(fd);
}
