// SPDX-License-Identifier: GPL-2.0
/* The flags that choose a scope, and what a report says about its own. */
#include "core/cmd/options.h"
#include "core/render/json.h"
#include "scope/scope.h"

static const char *subtree;
static bool only_command;
static u64 pid;

static const struct flag flags[] = {
	{ "pid", 'p', COUNT, &pid, "show,run,top,record,report", "PID", "only this process" },
	{ "cgroup", 0, TEXT, &subtree, "show,run,top,record,report", "PATH",
	  "only this cgroup and those below it", "show --cgroup /system.slice/db.service 10 1" },
	{ "only-command", 0, FLAG, &only_command, "run,record", NULL,
	  "only the command and its descendants" },
	{}
};

static struct scope_row chosen;
/* The module is to count for it. */
static bool live;
/* What a report is cut from otherwise, for an error. */
static const char *recording;
static bool exists;

static void take_options(struct options *options)
{
	const struct command *command = options->command;
	struct error *missing;

	if (!pid && !subtree && !only_command)
		return;
	if (list_has(options->given, "input"))
		die("--input copies a recording as it is; give the scope to numacost report");
	if (only_command && !options->program && command->arguments != COMMAND_LINE)
		die("--only-command needs a command; try: numacost record --only-command -o FILE -- COMMAND");
	chosen = (struct scope_row) { (s64)pid, .command = only_command };
	if (subtree)
		cgroups_parse(chosen.cgroup, subtree);
	recording = options->selection.recorded ? options->args[0] : NULL;
	live = !recording && (command->run != cmd_show || options->interval_ns);
	missing = recording ? NULL : scope_find(&chosen);
	exists = !recording && !missing;
	if (live)
		die_on(missing);
	free(missing);
	options->selection.pid = chosen.pid;
	options->selection.cgroup = subtree ? chosen.cgroup : NULL;
	options->selection.only_command = only_command;
}

static struct error *narrow_sample(struct snapshot *now)
{
	return live ? scope_read(&chosen, now) : NULL;
}

/* A recording of a scope also names some cgroups that it has not measured. */
static bool has_cgroup(const struct report *report)
{
	const char *recorded = GET(&report->whole->window, scope)->cgroup;
	const struct cgroup_costs *cgroups = report_cgroups(report);

	for_each(each, cgroups->items, cgroups->count)
		if (path_is_below((*each)->path, report->selection.cgroup, NULL) &&
		    (!report_cut(report)->was_scoped || (*each)->charged ||
		     (*recorded && path_is_below((*each)->path, recorded, NULL))))
			return true;
	return false;
}

/* One that has ended may still have its costs in the module. */
static struct error *find_target(const struct report *report)
{
	const struct selection *selection = &report->selection;
	const char *part = report->partial ? " in that part" : "";
	struct phrase source = recording ? phrase("%s has", recording) : phrase("there is");

	if (selection->cgroup && !has_cgroup(report))
		return error_new("%s no cgroup %s%s; --by cgroup lists those that paid",
				 source.s, selection->cgroup, part);
	if (selection->pid && !report_cut(report)->seen)
		return error_new("%s no process %llu%s", source.s, selection->pid, part);
	return NULL;
}

static void finish(struct report *report)
{
	if (!report->whole)
		return;
	scope_finish_cut(report);
	report->error = exists ? NULL : find_target(report);
}

static void release(struct report *report)
{
	report_free(report->whole);
	snapshot_free(&report_cut(report)->own);
	free(report_cut(report)->pids);
}

static void render_note(const struct view *view)
{
	const struct cut *cut = report_cut(view->report);

	if (view->report->whole)
		say(view, "\nClasses of faults, histograms and the node matrix were counted only for %s, and are left out. To get this scope's own, %s.",
		    cut->was_scoped ? "a wider scope" : "the whole machine",
		    recording ? "give it to numacost record" : "give an INTERVAL");
	if (cut->unattributed_ns)
		say(view, "Processes of its cgroup spent another %s in faults while they had no row in the module. Some of that may be its own.",
		    text_ns(cut->unattributed_ns).s);
}

static void add_json(struct json_object *document, const struct report *report)
{
	const struct scope_row *scope = GET(&report->window, scope);
	struct json_object *object = ROWS(&report->window, scope) ?
				     json_add_object(document, "scope") : json_add(document, "scope", NULL);

	if (scope->pid)
		json_add_u64(object, "pid", scope->pid);
	if (report_cut(report)->unattributed_ns)
		json_add_u64(object, "unattributed_ns", report_cut(report)->unattributed_ns);
	if (*scope->cgroup)
		json_add_text(object, "cgroup", scope->cgroup);
	if (scope->command)
		json_add_bool(object, "command", true);
}

const struct subject scope_subject = {
	.flags = flags,
	.sections = {
		{ CHAPTER_HEALTH, render_note, render_note, .json = add_json },
	},
	.take_options = take_options,
	.narrow_sample = narrow_sample,
	.state_size = sizeof(struct cut),
	.narrow = scope_cut,
	.finish = finish,
	.release = release,
};
