// SPDX-License-Identifier: GPL-2.0
/* Lists the worst moments, each with the flags that show it alone. */
#include "core/render/json.h"
#include "moments/moments.h"

#define BRIEF_MOMENTS 3

struct reason {
	const char *name;
	struct phrase label;
};

static struct reason main_cause(const struct summary *sum, const struct stretch *moment)
{
	const struct process_total_row *cost = &moment->cost;
	enum nc_cause most = cause_most(cost->causes);

	if (cost->throttle_ns > moment->lost_ns / 2)
		return (struct reason) { "memory_high", phrase("to throttling above memory.high") };
	if (cost->wait_ns > moment->lost_ns / 2)
		return (struct reason) { "migration_wait", phrase("waiting for pages under migration") };
	if (COST_OF(sum, cost) > moment->lost_ns / 2)
		return (struct reason) { "balancing", phrase("to NUMA balancing") };
	if (!has(sum, FIGURE_COST))
		return (struct reason) { "unknown", phrase("in page faults") };
	return (struct reason) { causes[most].name, phrase("in page faults: %s", cause_label(most)) };
}

/* As --from and --to take it. They choose a sample by its middle, and a date has whole seconds. */
static struct phrase describe_end(const struct stretch *moment, bool last)
{
	if (!moment->span.start.unix_ns)
		return phrase("%.3f", (moment->span.offset_ns + (last ? moment->span.ns : 0)) / 1e9);
	return show_date(((last ? moment->last_ns : moment->first_ns) / NS_PER_S + last) * NS_PER_S,
			 "%FT%T", 0);
}

static struct phrase describe(const struct view *view, const struct stretch *moment)
{
	const struct sufferer *who = moment->who;
	struct span clock = moment->span;

	clock.ns = view->report->span.ns;
	return phrase("%s, for %s: %s in %.200s lost %s, mostly %s. It usually loses %s in that time.",
		      span_time(&clock, 0, 1).s, text_ns(moment->span.ns).s,
		      moment->pid ? phrase("%s (pid %lld)", who->comm, moment->pid).s : "a crowd of short jobs",
		      who->cgroup, text_ns(moment->lost_ns).s, main_cause(view->sum, moment).label.s,
		      text_ns((u64)(moment->usual * moment->span.ns)).s);
}

static void render_moments(const struct view *view)
{
	const struct moments *moments = report_moments(view->report);

	if (moments->count)
		output_heading(view->out, BOLD, "WORST MOMENTS", "");
	for_each(moment, moments->items, MIN(moments->count, view->out->brief ? BRIEF_MOMENTS : MAX_MOMENTS)) {
		output_bullet(view->out, "- ", describe(view, moment).s);
		if (view->report->selection.recorded)
			fprintf(view->out->file, "  --from %s --to %s\n", describe_end(moment, false).s,
				describe_end(moment, true).s);
	}
}

static void add_json(struct json_object *document, const struct report *report)
{
	const struct moments *moments = report_moments(report);
	struct json_object *array = json_add_array(document, "moments");

	for_each(moment, moments->items, moments->count) {
		struct json_object *object = json_add_object(array, NULL);

		json_add_span(object, &moment->span);
		json_add_text(object, "from", describe_end(moment, false).s);
		json_add_text(object, "to", describe_end(moment, true).s);
		json_add_u64(object, "pid", moment->pid);
		json_add_text(object, "comm", moment->who->comm);
		json_add_text(object, "cgroup", moment->who->cgroup);
		json_add_u64(object, "lost_ns", moment->lost_ns);
		json_add_u64(object, "usual_ns", (u64)(moment->usual * moment->span.ns));
		json_add_text(object, "cause", main_cause(&report->summary, moment).name);
	}
}

const struct subject moments_subject = {
	.sections = {
		{ CHAPTER_MOMENTS, render_moments, render_moments, RANK_FIRST_TABLE, add_json },
	},
	.state_size = sizeof(struct moments),
	.add = moments_add,
	.finish = moments_choose,
	.release = moments_free,
};
