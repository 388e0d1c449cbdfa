// SPDX-License-Identifier: GPL-2.0
/* Pages that went back to the node that they had just left. */
#include "core/render/json.h"

static void render_pingpong(const struct view *view)
{
	const struct summary *sum = view->sum;

	if (!has(sum, FIGURE_ROUTES) || sum->memory_nodes < 2 || !sum->crossed_pages)
		return;
	if (has(sum, FIGURE_PINGPONG))
		say(view, "Ping-pong: %s MiB%s went back within %s%s",
		    show_mib(sum, sum->pingpong_pages).s,
		    sum_rows(row, view->window, calls, others_pages, true) ? " of its own moves" : "",
		    text_ns(GET(view->window, module)->pingpong_ms * NS_PER_MS).s,
		    describe_sampling(view->window));
	else
		say(view, "Ping-pong: unavailable");
}

static void add_json(struct json_object *document, const struct report *report)
{
	struct json_object *object = json_add_object_if(document, "pingpong", has(&report->summary, FIGURE_PINGPONG));

	json_add_u64(object, "pages", report->summary.pingpong_pages);
	json_add_bool(object, "sampled", GET(&report->window, pingpong)->sampled_moves);
}

const struct subject pingpong_subject = {
	.sections = {
		{ CHAPTER_MATRIX, render_pingpong, .json = add_json },
	},
};
