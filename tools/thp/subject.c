// SPDX-License-Identifier: GPL-2.0
/* Huge pages: their settings, what a first touch of one costs, their splits, and collapses. */
#include "core/collect/system.h"
#include "core/render/sections.h"
#include "thp/thp.h"

DEFINE_TABLES(THP_TABLES)

/*
 * A machine lists its sizes as SIZE=SETTING; a kernel without a list has only the PMD size.
 * This is of the PMD size, which is the one that numacost and vmstat count.
 */
bool thp_huge_is(const struct machine_row *machine, const char *setting)
{
	return list_has(machine->thp_sizes,
			phrase("%s=%s", text_bytes(machine->thp_size).s, setting).s);
}

bool thp_rules_any(const struct machine_row *machine)
{
	return !*machine->thp_sizes || strstr(machine->thp_sizes, "=inherit");
}

bool thp_rules_huge(const struct machine_row *machine)
{
	return !*machine->thp_sizes || thp_huge_is(machine, "inherit");
}

bool thp_rules_only_huge(const struct machine_row *machine)
{
	const char *first = strstr(machine->thp_sizes, "=inherit");

	return thp_rules_huge(machine) && !(first && strstr(first + 1, "=inherit"));
}

/* Huge first touches took most of the fault time, and nearly all did get a huge page. */
bool huge_pages_dominate(const struct snapshot *window, const struct summary *summary)
{
	/* The fallbacks are always the machine's. */
	u64 tries = ROWS(window, scope) ? GET(window, vmstat, .name = "thp_fault_alloc")->counted :
					  sum_faults(window, EVERYONE, "thp_alloc", NULL).count;

	return summary->thp_ns > summary->fault_ns / 2 && summary->thp_fallbacks <= tries / 10;
}

/* Since 6.8 each size of anonymous huge page has a setting. */
static void describe_thp_sizes(struct snapshot *snapshot)
{
	char *sizes __free = NULL;
	struct machine_row *machine = snapshot_find(snapshot, TABLE_machine, NULL);

	for_each_numbered(kib, PATH_THP, "hugepages-") {
		char *path __free = aprintf(PATH_THP "/hugepages-%lldkB/enabled", *kib);
		char *setting __free = system_setting(path);

		if (system_has(path))
			append(&sizes, ",", "%s=%s", text_bytes(1024ULL * *kib).s, setting ?: "unknown");
	}
	COPY(machine->thp_sizes, sizes ?: "");
}

static void reconcile(struct snapshot *window)
{
	for_each_row(row, window, collapse)
		fit_causes(row->causes, row->total_ns);
}

/* It is no finding: huge pages that get used are meant to take most of the fault time. */
static void render_thp_price(const struct view *view)
{
	struct latency huge = sum_faults(view->window, EVERYONE, "thp_alloc", NULL);
	struct latency minor = sum_faults(view->window, EVERYONE, "minor", NULL);
	double minors = (double)hist_percentile(&huge.hist, 50) / hist_percentile(&minor.hist, 50);

	if (enough(MIN(huge.count, minor.count)) && minors >= 2 &&
	    huge_pages_dominate(view->window, view->sum))
		say(view, "A typical huge first touch took as long as %.0f typical minor faults. It saves one for each of its %llu pages that gets used, which is not measured.",
		    minors, view->sum->thp_pages);
}

static void render_splits(const struct view *view)
{
	for_each_row(row, view->window, thp_split)
		grid_fields(view->grid, TABLE_thp_split, row);
}

static void render_collapses(const struct view *view)
{
	const struct collapse_row *row = GET(view->window, collapse);

	if (row->count)
		say(view, "\nCollapses into huge pages: %s MiB, in %llu attempts that took %s",
		    show_mib(view->sum, row->pages).s, row->count,
		    has(view->sum, FIGURE_COLLAPSE_TIME) ? text_ns(row->total_ns).s : "an unknown time");
}

const struct subject thp_subject = {
	.sections = {
		{ CHAPTER_FAULTS, render_thp_price },
		{ CHAPTER_CAUSES, render_splits },
		{ CHAPTER_CAUSES, render_collapses },
	},
	.describe = describe_thp_sizes,
	.reconcile = reconcile,
};
