// SPDX-License-Identifier: GPL-2.0
/*
 * No part exceeds its whole, in any form of a report. The recordings are random, and as
 * skewed as a module's can be: an event may be in one count and not yet, or no more, in
 * another; returns and fates are estimates; and some follow moves before the window.
 */
#include <ctype.h>

#include "test.h"

#include "cgroups/cgroups.h"
#include "compare/compare.h"
#include "core/render/json.h"
#include "core/render/text.h"
#include "export/export.h"
#include "fates/fates.h"
#include "nodes/nodes.h"
#include "phases/phases.h"
#include "record/record.h"
#include "thp/thp.h"
#include "tiers/tiers.h"

#define RECORDINGS 150
#define NODES 3
#define ADD(table, ...) snapshot_add_row(window, TABLE_##table, &(struct table##_row) { __VA_ARGS__ })
#define PICK(array) (array)[lrand48() % ARRAY_SIZE(array)]

static int trial, excesses;
static bool sampled;

/* Whether one count has an event. */
static bool seen(void)
{
	return lrand48() % 5;
}

/* A few are far larger than the rest. */
static u64 up_to(int bits)
{
	return 1 + lrand48() % (2ULL << lrand48() % bits);
}

static u64 estimate(u64 pages)
{
	return sampled ? lrand48() % (2 * pages + 1) : pages;
}

static struct hist hist_of(u64 count, u64 ns)
{
	struct hist hist = {};

	hist.buckets[nc_bucket(ns / count)] = count;
	return hist;
}

static void charge(struct snapshot *window, struct process_row row)
{
	struct process_total_row total = {};

	if (!seen())
		return;
	row.id = 1 + lrand48() % 3;
	row.pid = (s64)row.id;
	row.cgroup_id = 1 + row.id % 2;
	COPY(row.comm, "job");
	add_cost(&total, &row);
	snapshot_add_row(window, TABLE_process, &row);
	snapshot_add_row(window, TABLE_process_total, &total);
}

static void fault(struct snapshot *window)
{
	static const char *const classes[] = {
		"hint_local", "hint_migrated", "followup", "migration_wait", "major", "minor",
	};
	u64 ns = 1000 * up_to(22);
	struct fault_row row = { .size = "base" };
	struct process_row payer = { .fault_ns = ns };
	enum nc_cause cause = lrand48() % NC_CAUSES;
	bool local;

	COPY(row.class, PICK(classes));
	local = same(row.class, "hint_local");
	payer.causes[cause] = ns;
	if (seen()) {
		row.count = 1;
		row.total_ns = ns;
		row.hist = hist_of(1, ns);
	}
	row.causes[cause] = seen() ? ns : 0;
	row.offcpu_ns = seen() ? ns : 0;
	snapshot_add_row(window, TABLE_fault, &row);
	if (starts(row.class, "hint_") || same(row.class, "followup")) {
		payer.stall_ns = ns;
		payer.cost_ns = cause == NC_RUNQUEUE ? 0 : ns;
	}
	if (starts(row.class, "hint_")) {
		payer.hint_faults = 1;
		payer.hint_local = local;
		ADD(hint, 0, !local, seen());
		ADD(balancer, .in_fault_ns = !local && seen() ? ns : 0);
	} else if (same(row.class, "migration_wait")) {
		payer.wait_ns = ns;
	} else if (*row.class == 'm' && seen()) {
		ADD(fault_kind, "anon", 1, ns);
	}
	charge(window, payer);
}

static void meet_fate(struct snapshot *window, s64 src, s64 dst, u64 pages, bool earlier)
{
	struct fate_row row = { src, dst, .moved_pages = earlier ? 0 : pages };
	u64 *fates[] = { &row.moved_again_pages, &row.freed_pages, &row.kept_pages, &(u64) { 0 } };

	COPY(row.size, pages > 1 ? "large" : "base");
	*PICK(fates) = estimate(pages);
	row.fate_variance = sampled ? pages * pages : 0;
	charge(window, (struct process_row) {
		.moved_pages = row.moved_pages, .moved_again_pages = row.moved_again_pages,
		.freed_pages = row.freed_pages, .kept_pages = row.kept_pages,
		.fate_variance = row.fate_variance,
	});
	row.freed_at_exit_pages = row.freed_pages ? estimate(pages) : 0;
	row.kept_local_pages = row.kept_pages ? estimate(pages) : 0;
	if (seen())
		snapshot_add_row(window, TABLE_fate, &row);
}

static void migration(struct snapshot *window)
{
	static const char *const reasons[] = { BALANCER, BALANCER, DEMOTION, "syscall_or_cpuset" };
	const char *reason = PICK(reasons);
	bool balancer = same(reason, BALANCER), demotion = same(reason, DEMOTION);
	s64 src = lrand48() % (NODES - demotion);
	s64 dst = demotion ? NODES - 1 : (src + 1 + lrand48() % (NODES - 1)) % NODES;
	u64 folios = balancer ? 1 : up_to(13), ns = 1000 * up_to(20);
	u64 pages = balancer && lrand48() % 3 ? 512 : folios;
	struct migration_row route = { src, dst, "", pages, folios, ns };
	struct latency_row latency = { "", "base", folios, ns, hist_of(folios, ns) };
	struct calls_row calls = { .count = 1, .mmu_notifier_ns = seen() ? ns : 0 };
	struct phase_row phase = { "", "copy", seen() ? ns : 0 };

	COPY(route.reason, reason);
	COPY(latency.reason, reason);
	COPY(calls.reason, reason);
	COPY(phase.reason, reason);
	if (seen()) {
		/* An old kernel counts a huge page as one. */
		calls.uncounted_pages = seen() ? 0 : pages - folios;
		snapshot_add_row(window, TABLE_migration, &route);
		snapshot_add_row(window, TABLE_latency, &latency);
		ADD(pair, src, dst, .count = folios, .total_ns = ns, .hist = latency.hist);
	}
	snapshot_add_row(window, TABLE_calls, &calls);
	snapshot_add_row(window, TABLE_phase, &phase);
	if (lrand48() % 4)
		ADD(pair, src, dst, .pingpong_pages = estimate(pages));
	else
		ADD(pair, src, dst, .tier_return_pages = estimate(pages));
	if (demotion && seen())
		ADD(demotion, "kswapd", pages, ns);
	if (balancer)
		meet_fate(window, src, dst, pages, false);
	if (balancer && !seen())
		meet_fate(window, dst, src, pages, true);
	charge(window, (struct process_row) {
		.pages_migrated = pages, .migrate_ns = ns, .demoted_pages = demotion ? pages : 0,
	});
}

static void scan_and_throttle(struct snapshot *window)
{
	u64 ns = 1000 * up_to(20);

	if (seen())
		ADD(scanner, .count = 1, .total_ns = ns, .hist = hist_of(1, ns));
	ADD(scanner, .causes[NC_RUNNING] = seen() ? ns : 0);
	ADD(throttle, 1, seen() ? ns : 0, .causes[NC_RECLAIM] = seen() ? ns : 0);
	charge(window, (struct process_row) {
		.stall_ns = ns, .cost_ns = ns, .scan_ns = ns, .throttle_ns = ns,
	});
}

#define ATTACH(name, probe_name, table) ADD(probe, #probe_name, "attached");

static void describe(struct snapshot *window)
{
	ADD(machine, "6.12", "arm64", .page_size = 4096, .nr_cpus = 2, .balancing = 3);
	ADD(module, .probes = "all", .pingpong_ms = 10000, .fate_ms = 10000);
	ADD(node, 0, "0", 1 << 30);
	ADD(node, 1, "1", 1 << 30);
	ADD(node, 2, "", 1 << 30);
	ADD(tier, 0, "0-1");
	ADD(tier, 1, "2");
	ADD(tiering, true);
	ADD(kinds, true);
	ADD(cgroup, 1, "/a");
	ADD(cgroup, 2, "/b");
	FIGURES(ATTACH)
	for_each_cause(cause) {
		struct cause_row row = { .measured = true };

		COPY(row.name, causes[cause].name);
		snapshot_add_row(window, TABLE_cause, &row);
	}
}

/* The file is an open one, and stays until the next call. */
static struct phrase record(void)
{
	static void (*const events[])(struct snapshot *) = {
		fault, fault, migration, migration, scan_and_throttle,
	};
	struct recorder recorder __cleanup(recorder_free) = {};
	static FILE *file;

	if (file)
		fclose(file);
	file = tmpfile();
	sampled = lrand48() % 2;
	recorder_begin(&recorder, file, RECORDING_TEXT);
	for (int samples = 1 + lrand48() % 3; samples--;) {
		struct snapshot sample __cleanup(snapshot_free) = {}, *window = &sample;

		describe(window);
		ADD(window, NS_PER_S);
		ADD(pingpong, sampled);
		for (u64 count = up_to(8); count--;)
			PICK(events)(window);
		die_on(recorder_write(&recorder, window, &(struct snapshot) {}));
	}
	recorder_end(&recorder);
	fflush(file);
	return phrase("/proc/self/fd/%d", fileno(file));
}

/* Each pair that was compared, so that a rule that finds nothing fails too. */
static char *compared;

static void compare(const char *form, const char *name, double part, double whole)
{
	if (isnan(part) || isnan(whole))
		return;
	if (!compared || !list_has(compared, name))
		append(&compared, ",", "%s", name);
	if (part > whole * (1 + 1e-9) && excesses++ < 20)
		ksft_print_msg("recording %d, %s: %s has %g of %g\n", trial, form, name, part, whole);
}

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

/* In each row of @rows, or in the document. A whole that starts with / is the document's. */
struct rule {
	const char *rows, *part, *whole;
};

#define FATES_OF(at) at "moved_again_pages+" at "freed_pages+" at "kept_pages+" at "pending_pages"
#define PAYER_RULES(rows)								\
	{ rows, "fault_ns", "/faults.*.total_ns" }, { rows, "stall_ns", "/stall.total_ns" },	\
	{ rows, "cost_ns", "/stall.cost_ns" }, { rows, "scan_ns", "/stall.scan_ns" },	\
	{ rows, "wait_ns", "/stall.wait_ns" }, { rows, "hint_faults", "/hints.*.count" },	\
	{ rows, "throttle_ns", "/throttling.total_ns" },				\
	{ rows, "pages_migrated", "/migrations.*.pages" }

static const struct rule json_rules[] = {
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

static void check_json(const char *text)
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
static const struct rule text_rules[] = {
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

static void check_text(const char *form, char *text)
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

static void check_metrics(const char *text)
{
	static const struct rule rules[] = {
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

static void check_diff(char *path)
{
	static const struct rule rules[] = {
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

static void render_like_top(const struct output *out, const struct report *report)
{
	render_summary(out, report);
	render_top(out, report);
}

static const struct output like = { .width = WIDTH };

static const struct {
	const char *name;
	render_fn *render;
} forms[] = {
	{ "full", render_text }, { "brief", render_brief }, { "top", render_like_top },
	{ "HTML", render_html },
};

static void check_report(const struct report *report)
{
	char *json __free = render_to_string(&like, report, render_json);
	char *metrics __free = render_to_string(&like, report, render_prometheus);

	check_json(json);
	check_metrics(metrics);
	for_each_in(form, forms) {
		char *text __free = render_to_string(&like, report, form->render);

		check_text(form->name, text);
	}
}

TEST(no_part_exceeds_its_whole)
{
	text_init();
	seed_random();
	for (trial = 0; trial < RECORDINGS; trial++) {
		struct report *report = report_new(&(struct selection) { .by_cgroup = !seen() });
		struct phrase path = record();

		die_on(recording_load(path.s, &(struct range) {}, report));
		check_report(report);
		check_diff(path.s);
		report_free(report);
	}
	EXPECT_EQ(0, excesses);
	for_each_in(rule, text_rules) {
		EXPECT_TRUE(list_has(compared, rule->part))
			TH_LOG("no text had %s", rule->part);
	}
}

TEST_HARNESS_MAIN
