// SPDX-License-Identifier: GPL-2.0
/* --placement: fits the watcher into the commands, such that its looks spoil no figure. */
#include <unistd.h>

#include "core/base/child.h"
#include "core/cmd/options.h"
#include "core/collect/debugfs.h"
#include "core/render/json.h"
#include "findings/findings.h"
#include "placement/placement.h"

DEFINE_TABLES(PLACEMENT_TABLES)

static bool wanted;
static struct watcher watcher;
/* The recording, if it is one that is to have the placement. */
static const char *recording;

static const struct flag flags[] = {
	{ "placement", 0, FLAG, &wanted, "show,run,record,report", NULL,
	  "show where the largest processes' memory lies",
	  "run --placement --nodes nodes.json -- sleep 10" },
	{}
};

static void take_options(struct options *options)
{
	if (wanted && options->command->arguments == ONE_FILE)
		recording = options->args[0];
	else if (wanted)
		watcher.selection = &options->selection;
}

static bool look(bool start)
{
	if (start)
		watcher_free(&watcher);
	watcher_look(&watcher);
	return watcher.selection;
}

static void idle(u64 deadline_ns)
{
	while (watcher.selection && now_ns() < deadline_ns && !stop_signal) {
		sleep_until(MIN(now_ns() + NS_PER_S, deadline_ns));
		watcher_follow(&watcher);
	}
}

/* For the faults that a look held up to end in. */
#define AFTERMATH_NS (10 * NS_PER_MS)

static void leave_out(const struct snapshot *window, struct report *report)
{
	watcher.looks.left_out_ns += GET(window, window)->ns;
	report_leave_out(report, window);
}

/* Between two samples. If a fault may have waited for it, that stretch is left out. */
static bool glance(struct sampler *sampler, struct report *report)
{
	struct sampler after __cleanup(sampler_free) = {};

	if (!watcher_glance(&watcher))
		return false;
	usleep(AFTERMATH_NS / 1000);
	die_on(sampler_peek(sampler, &after));
	if (watcher_got_in_the_way(&watcher, &after.window)) {
		leave_out(&after.window, report);
		sampler_adopt(sampler, &after);
	}
	return true;
}

/* On a busy machine, a fault that waited for a glance can end after its aftermath. */
static bool blames_the_reader(const struct snapshot *window)
{
	return sum_rows(row, window, process, held_count, row->holder_pid == getpid());
}

static bool take_sample(struct sampler *sampler, struct report *report, bool last)
{
	static bool glanced;

	if (!watcher.selection)
		return false;
	if (glanced && blames_the_reader(&sampler->window))
		leave_out(&sampler->window, report);
	else
		report_add(report, &sampler->window);
	watcher_follow(&watcher);
	glanced = !last && glance(sampler, report);
	return true;
}

static struct error *attach(struct snapshot *window)
{
	if (recording && !ROWS(window, looks))
		return error_new("%s has no placement; make a recording that has: numacost record --placement",
				 recording);
	watcher_attach(&watcher, window);
	return NULL;
}

/* A table may be empty after a look, and is null only without one. */
static void add_json(struct json_object *document, const struct report *report)
{
	const struct {
		const char *key;
		enum table_id table;
	} tables[] = {
		{ "placement", TABLE_placement }, { "placement_threads", TABLE_residence },
		{ "placement_processes", TABLE_watched }, { "placement_looks", TABLE_looks },
	};

	for_each_in(at, tables)
		json_add(document, at->key, !ROWS(&report->window, looks) ? NULL :
			 json_table(&report->window, at->table, ALL_MEASURED));
}

static const struct section sections[] = {
	{ CHAPTER_HEADING, render_left_out, render_left_out },
	{ CHAPTER_PAYERS, render_placement, render_placement_briefly, RANK_FIRST_TABLE + 1, add_json },
	{}
};

extern const struct rule placement_rules[];

const struct subject placement_subject = {
	.rules = placement_rules,
	.flags = flags,
	.sections = sections,
	.add_tables = add_tables,
	.take_options = take_options,
	.look = look,
	.idle = idle,
	.take_sample = take_sample,
	.attach = attach,
};
