// SPDX-License-Identifier: GPL-2.0
/* Adds windows up, in bounded memory. */
#include "core/model/report.h"

#define MAX_SLOW_EVENTS 1024
/* What is dropped stays in the machine's total, and in its cgroup's. */
#define MAX_PROCESSES 16384

struct report *report_new(const struct selection *selection)
{
	struct report *report = must(calloc(1, sizeof(*report)));

	report->selection = *selection;
	for_each_subject(subject)
		report->states[subject_at - subjects] = must(calloc(1, subject->state_size ?: 1));
	return report;
}

void *report_state(const struct report *report, const struct subject *subject)
{
	size_t i = 0;

	while (subjects[i] != subject)
		i++;
	return report->states[i];
}

void report_free(struct report *report)
{
	if (!report)
		return;
	snapshot_free(&report->window);
	snapshot_free(&report->first);
	call_subjects(release, report);
	free(report->error);
	for_each_in(state, report->states)
		free(*state);
	free(report);
}

/* Whether it is run's command, or one of its descendants. */
bool process_is_marked(const struct selection *selection, const struct process_row *row)
{
	return selection->reaper && list_has(row->reapers, phrase("%llu", selection->reaper).s);
}

static void drop_light_rows(struct report *report)
{
	report->payers.dropped += minus(ROWS(&report->window, process), MAX_PROCESSES);
	report->payers.dropped_id = report->payers.highest_id;
	keep_rows(row, &report->window, process, MAX_PROCESSES, WEIGHT(row));
}

static void add_processes(struct report *report, const struct snapshot *window)
{
	snapshot_add_table(&report->window, window, TABLE_process);
	for_each_row(row, window, process)
		report->payers.highest_id = MAX(report->payers.highest_id, row->id);
	if (ROWS(&report->window, process) > 2 * MAX_PROCESSES)
		drop_light_rows(report);
}

/* A sample is dated at its end. */
struct span span_of(const struct snapshot *sample, u64 offset_ns)
{
	struct span span = { offset_ns, GET(sample, window)->ns, *GET(sample, date) };

	span.start.unix_ns = minus(span.start.unix_ns, span.ns);
	return span;
}

static void add_state(struct report *report, const struct snapshot *window)
{
	for (enum table_id id = 0; id < nr_tables; id++)
		if (schema_of(id)->presence == STATE && !schema_of(id)->unsummed)
			snapshot_add_table(&report->window, window, id);
}

/* For a sample before the report's start, which may say what later ones do not repeat. */
void report_skip(struct report *report, const struct snapshot *window)
{
	window = ask_subjects(narrow, report, window, true) ?: window;
	report->span.offset_ns += GET(window, window)->ns;
	add_state(report, window);
	call_subjects(add, report, window, true);
}

static bool same_settings(const struct machine_row *a, const struct machine_row *b)
{
	return a->balancing == b->balancing && same(a->thp, b->thp) &&
	       same(a->thp_defrag, b->thp_defrag) && same(a->thp_sizes, b->thp_sizes) &&
	       same(a->demotion, b->demotion) && same(a->zone_reclaim_mode, b->zone_reclaim_mode);
}

/* For a gap before @window. Both of its ends add to vmstat's margin, for good. */
static void add_gap(struct report *report, const struct snapshot *window)
{
	report->span.ns += GET(window, window)->gap_ns;
	report->span.gap_ns += GET(window, window)->gap_ns;
	snapshot_clear(&report->first, TABLE_vmstat);
	report_leave_out(report, &report->window);
	report_leave_out(report, window);
}

void report_add(struct report *report, const struct snapshot *window)
{
	struct snapshot *sum = &report->window;
	size_t slow = MAX(MAX_SLOW_EVENTS, report->selection.slow);
	bool first = !report->samples;

	window = ask_subjects(narrow, report, window, false) ?: window;
	if (first) {
		report->span = span_of(window, report->span.offset_ns);
		report->start_ns = minus(GET(window, clock)->now_ns, report->span.ns);
		report->span.ns = 0;
		snapshot_add_table(&report->first, window, TABLE_vmstat);
	} else if (ROWS(window, machine)) {
		report->settings_changed |= !same_settings(GET(sum, machine), GET(window, machine));
	}
	if (GET(window, window)->gap_ns)
		add_gap(report, window);
	add_state(report, window);
	call_subjects(add, report, window, false);
	for (enum table_id id = 0; id < nr_tables; id++) {
		if (schema_of(id)->presence == MOMENT)
			snapshot_clear(sum, id);
		if (schema_of(id)->presence != STATE && !schema_of(id)->unsummed)
			snapshot_add_table(sum, window, id);
	}
	add_processes(report, window);
	if (ROWS(sum, slow) > 2 * slow)
		keep_rows(row, sum, slow, slow, row->latency_ns);
	/* What one sample missed at its end the next one has, so only the outer ends are unsure. */
	for_each_row(row, sum, vmstat) {
		const struct vmstat_row *start = snapshot_get(&report->first, TABLE_vmstat, row);
		const struct vmstat_row *end = snapshot_get(window, TABLE_vmstat, row);

		row->moving = start->moving + (first ? 0 : end->moving);
	}
	report->span.ns += GET(window, window)->ns;
	report->samples++;
}

/* For a @window between two samples. The gap has two more ends at which counts were in flight. */
void report_leave_out(struct report *report, const struct snapshot *window)
{
	snapshot_add_table(&report->first, window, TABLE_vmstat);
}

void report_finish(struct report *report)
{
	if (report->payers.dropped)
		drop_light_rows(report);
	snapshot_trim(&report->window, TABLE_process);
	reconcile_machine(&report->window);
	summarize(&report->summary, &report->window);
	if (!report->whole) {
		report->limits = reconcile_processes(&report->window, &report->summary);
		vmstat_compare_all(&report->checks, &report->window, &report->summary);
	}
	call_subjects(finish, report);
}

struct report *report_of(const struct snapshot *window, const struct selection *selection)
{
	struct report *report = report_new(selection);

	report_add(report, window);
	report_finish(report);
	return report;
}

/* Unsigned, as a damaged recording may hold any numbers. */
u64 local_ns(const struct span *span)
{
	return span->start.unix_ns + span->start.utc_offset_s * NS_PER_S;
}

struct phrase show_date(u64 ns, const char *format, int decimals)
{
	u64 unit_ns = NS_PER_S / (u64)pow(10, decimals);
	time_t seconds = (time_t)((ns + unit_ns / 2) / NS_PER_S);
	struct phrase text;
	struct tm parts;

	strftime(text.s, sizeof(text.s), format, gmtime_r(&seconds, &parts));
	if (!decimals)
		return text;
	return phrase("%s.%0*llu", text.s, decimals, (ns + unit_ns / 2) % NS_PER_S / unit_ns);
}

/*
 * The moment @ns into @span, on the one clock of a report: the measured machine's time of day
 * where that is known, and otherwise the offset into the recording, as --from takes it.
 */
struct phrase span_time(const struct span *span, u64 ns, int decimals)
{
	if (!span->start.unix_ns)
		return phrase("+%.*fs", decimals, (span->offset_ns + ns) / 1e9);
	return show_date(local_ns(span) + ns, span->ns < NS_PER_DAY ? "%T" : "%m-%dT%T", decimals);
}

/* Its two ends, on that clock. */
struct phrase span_describe(const struct span *span)
{
	s64 minutes = span->start.utc_offset_s / 60;

	if (!span->start.unix_ns)
		return phrase("from %s to %s", span_time(span, 0, 1).s,
			      span_time(span, span->ns, 1).s);
	return phrase("from %s to %s %c%02lld%02lld", show_date(local_ns(span), "%F %T", 0).s,
		      show_date(local_ns(span) + span->ns, "%F %T", 0).s, minutes < 0 ? '-' : '+',
		      llabs(minutes) / 60, llabs(minutes) % 60);
}
