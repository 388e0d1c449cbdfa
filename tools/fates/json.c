// SPDX-License-Identifier: GPL-2.0
/* Fates and break-even as JSON, for reports and for an experiment's runs. */
#include "fates/fates.h"

void json_add_fates(struct json_object *object, const struct fates *fates)
{
	json_add_u64(object, "moved_pages", fates->counts.moved_pages);
	json_add_u64(object, "earlier_pages", fates->earlier_pages);
	json_add_u64(object, "moved_again_pages", fates->counts.moved_again_pages);
	json_add_u64(object, "freed_pages", fates->counts.freed_pages);
	json_add_u64(object, "kept_pages", fates->counts.kept_pages);
	json_add_u64(object, "pending_pages", fates->pending_pages);
	json_add_bool(object, "sampled", fates->error_pages);
	json_add_u64(object, "error_pages", fates->error_pages);
}

static void add_sum(struct json_object *object, const struct snapshot *window,
		    struct fate_filter filter)
{
	struct fates fates = fates_sum(window, filter);

	json_add_fates(object, &fates);
	json_add_u64(object, "freed_at_exit_pages", fates.counts.freed_at_exit_pages);
	json_add_u64(object, "kept_local_pages", fates.counts.kept_local_pages);
	json_add_u64(object, "kept_remote_pages", fates.counts.kept_remote_pages);
}

static void add_all_fates(struct json_object *all, const struct snapshot *window)
{
	const struct fate_row *last = NULL;
	struct json_object *routes, *route;

	add_sum(all, window, ALL_FATES);
	json_add_u64(all, "horizon_ns", GET(window, module)->fate_ms * NS_PER_MS);
	routes = json_add_array(all, "routes");
	/* The rows are sorted by route. */
	for_each_row(row, window, fate) {
		if (last && last->src == row->src && last->dst == row->dst)
			continue;
		last = row;
		route = json_add_object(routes, NULL);
		json_add_u64(route, "src", row->src);
		json_add_u64(route, "dst", row->dst);
		add_sum(route, window, (struct fate_filter) { row->src, row->dst });
	}
}

void json_add_worth(struct json_object *parent, const struct snapshot *window,
		    const struct summary *sum)
{
	size_t count;
	struct break_even_row *routes __free = break_evens(window, sum, &count);
	char *text __free = worth_describe(window, sum);

	if (has(sum, FIGURE_FATES))
		add_all_fates(json_add_object(parent, "fates"), window);
	else
		json_add(parent, "fates", NULL);
	if (has(sum, FIGURE_ROUTES))
		json_add_rows(parent, "break_even", TABLE_break_even, routes, count);
	else
		json_add(parent, "break_even", NULL);
	json_add_text(parent, "worth", text);
}
