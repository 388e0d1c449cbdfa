// SPDX-License-Identifier: GPL-2.0
/* The tables of sites, and the stacks for a flame graph. */
#include "sites/sites.h"

#define MEMORY_COLUMNS 26

/* Puts a row whose widest cell takes at most so many @columns. */
typedef void put_fn(struct grid *grid, const struct site_group *group, size_t columns);

/* What the first @shown of a list cover, and how far off the least certain of them can be. */
struct phrase describe_coverage(const struct report *report, const struct site_list *list, size_t shown)
{
	u64 all_ns = sampled_ns(report), ns = 0, error_ns = 0, samples = 0;

	for_each(group, list->groups, shown) {
		ns += group->ns;
		samples += group->cost.samples;
		error_ns = MAX(error_ns, site_error_ns(group));
	}
	return phrase("%s of %s in faults and moves; %s sample%s, %s", text_percent(ns, MAX(MAX(all_ns, ns), 1)).s,
		      text_ns(all_ns).s, text_count(samples).s, samples == 1 ? "" : "s",
		      error_ns ? phrase("each row +-%s", text_ns(error_ns).s).s : "each timed whole");
}

/* The widest cell gets the room that the others leave. */
static void render_table(const struct view *view, unsigned int keys, put_fn put, size_t least_columns)
{
	struct site_list list __sites = sites_by(view->window, keys);
	size_t shown = MIN(list.count, view->out->max_payers ?: list.count), others;

	/* Beside a far larger one, a row of a few samples says nothing. */
	while (shown && list.groups[shown - 1].ns < list.groups->ns / 50 &&
	       (view->out->brief || list.groups[shown - 1].ns <= site_error_ns(&list.groups[shown - 1])))
		shown--;
	if (!shown)
		return;
	for_each(group, list.groups, shown)
		put(view->grid, group, least_columns);
	others = minus(grid_discard(view->grid), least_columns);
	for_each(group, list.groups, shown)
		put(view->grid, group, MAX(minus(view->out->width, others), least_columns));
	say(view, "These are %s.", describe_coverage(view->report, &list, shown).s);
}

/* A file's name gives way before its sort and its size do. */
void put_memory(struct grid *grid, const char *heading, const struct site *site, size_t columns)
{
	char *name __free = output_safe(grid->out, name_memory(site, true).s);
	size_t sort = *site->row->path ? strcspn(name, " ") + 1 : 0;

	text_clip(name + sort, MAX(minus(columns, sort), 2));
	grid_cell(grid, heading, "%s", name);
}

static void put_where(struct grid *grid, const struct site_group *group, size_t columns)
{
	struct site_list sleeps __sites = sites_within(group, BY_SLEEP | WITH_SLEEP);
	bool slept = sleeps.count && sleeps.groups->ns > group->ns / 2;

	grid_name(grid, "WHERE", group->row->comm, COMMAND_COLUMNS);
	put_memory(grid, "MEMORY", group->sites, MEMORY_COLUMNS);
	grid_name(grid, "NODES", name_nodes(group).s, 7);
	grid_name(grid, "CODE", slept ? phrase("slept in %s", sleeps.groups->row->slept_in).s :
					name_code(CODE_OF(group->row)).s, columns);
	grid_figure(grid, ">TIME", UNIT_NS, group->ns);
}

void render_where(const struct view *view)
{
	render_table(view, BY_COMM | BY_MEMORY | BY_FUNCTION, put_where, strlen("CODE"));
}

static void put_processes(struct grid *grid, const struct site_group *group)
{
	char *comm __free = output_safe(grid->out, group->row->comm);
	size_t count = count_processes(group);

	text_clip(comm, COMMAND_COLUMNS);
	grid_cell(grid, "PROCESS", "%s %s", comm,
		  count > 1 ? phrase("x%zu", count).s : phrase("%lld", group->row->pid).s);
}

static void put_mapping(struct grid *grid, const struct site_group *group, size_t columns)
{
	struct site_list classes __sites = sites_within(group, BY_CLASS);
	const struct site_row *most = classes.groups->row;

	put_memory(grid, "MAPPING", group->sites, columns);
	put_processes(grid, group);
	grid_figure(grid, ">TIME", UNIT_NS, group->ns);
	grid_figure(grid, ">FAULTS", UNIT_COUNT, group->cost.count);
	grid_name(grid, "MOSTLY", *most->kind ? phrase("%s %s", most->class, most->kind).s : most->class, 15);
	grid_cell(grid, ">READ", "%s", has(grid->summary, FIGURE_READS) ? text_bytes(group->cost.read_bytes).s : "-");
	grid_name(grid, "NODES", name_nodes(group).s, 7);
}

static void put_code(struct grid *grid, const struct site_group *group, size_t columns)
{
	const struct site_row *row = group->row;

	grid_name(grid, "CODE", *row->symbol ? row->symbol : "-", columns);
	grid_name(grid, "DEAREST INSTRUCTION", name_code(row->code_file, row->code_offset, "").s, 24);
	put_processes(grid, group);
	grid_figure(grid, ">TIME", UNIT_NS, group->ns);
}

static void put_sleep(struct grid *grid, const struct site_group *group, size_t columns)
{
	grid_name(grid, "SLEPT IN", group->row->slept_in, columns);
	put_processes(grid, group);
	grid_figure(grid, ">ASLEEP", UNIT_NS, group->ns);
	grid_figure(grid, ">EVENTS", UNIT_COUNT, group->cost.count);
}

void render_sites(const struct view *view)
{
	render_where(view);
	render_table(view, BY_AREA | WITH_MAPPING, put_mapping, strlen("anonymous"));
	render_table(view, CODE_TABLE, put_code, strlen("CODE"));
	render_table(view, KERNEL_TABLE, put_sleep, strlen("SLEPT IN"));
}

/* For the report's first line: the memory that had a third of the cost of all faults, if any. */
char *name_dearest_memory(const struct report *report)
{
	struct site_list list __sites = sites_by(&report->window, MEMORY_TABLE);
	const struct summary *sum = &report->summary;
	u64 all_ns = minus(sum->fault_ns, sum->fault_causes[NC_RUNQUEUE]);
	u64 ns = list.count ? minus(list.groups->ns, list.groups->cost.runqueue_ns) : 0;

	if (!ns || ns < all_ns / 3 || site_error_ns(list.groups) > ns / 3)
		return NULL;
	return aprintf("%s in %s's %s", text_ns(MIN(ns, all_ns)).s, list.groups->row->comm,
		       describe_memory(list.groups->sites).s);
}

/* A semicolon would start another frame. */
static void put_frame(const struct output *out, const char *before, const char *text)
{
	char *safe __free = text_escape(text, TEXT_UNICODE);

	fputs(before, out->file);
	for (const char *at = safe; *at; at++)
		fprintf(out->file, *at == ';' ? "\\x%02x" : "%c", *at);
}

static void put_stack(const struct output *out, const struct site_group *group, u64 ns, bool asleep)
{
	const struct site_row *row = group->row;

	if (!ns)
		return;
	put_frame(out, "", row->comm);
	put_frame(out, ";", name_memory(group->sites, list_has("anonymous,shared", row->mapping)).s);
	put_frame(out, ";", name_code(CODE_OF(row)).s);
	put_frame(out, ";", *row->kind ? phrase("%s (%s)", row->class, row->kind).s : row->class);
	if (asleep)
		put_frame(out, ";", phrase("%s_[k]", row->slept_in).s);
	fprintf(out->file, " %llu\n", ns);
}

void render_folded(const struct output *out, const struct report *report)
{
	struct site_list list __sites = sites_by(&report->window, BY_COMM | BY_MEMORY | BY_FUNCTION | BY_CLASS);

	if (!has(&report->summary, FIGURE_SITES))
		die("--folded needs sites, and the module that measured this had none");
	for_each_group(group, list) {
		struct site_list sleeps __sites = sites_within(group, BY_SLEEP | WITH_SLEEP);

		put_stack(out, group, minus(group->ns, group->cost.asleep_ns), false);
		for_each_group(sleep, sleeps)
			put_stack(out, sleep, sleep->ns, true);
	}
}
