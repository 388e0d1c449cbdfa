// SPDX-License-Identifier: GPL-2.0
/* numacost top: who paid in the last interval. */
#include <curses.h>

#include "core/base/child.h"
#include "core/cmd/options.h"
#include "core/collect/debugfs.h"

/* The summary, the table's heading, "other" and the line of keys. */
#define FIXED_LINES 4
#define KEY_WAIT_MS 100

/* The text report's own summary and table. *@heading becomes the line of the table's. */
static void compose(struct output *out, const struct report *report, int *heading)
{
	char *summary __free = CAPTURE(out, render_summary, report);

	/* On a short terminal the summary gives way to the table. */
	for (const char *at = summary; *at && *heading < LINES - FIXED_LINES; at++)
		*heading += fputc(*at, out->file) == '\n';
	out->max_payers = MAX(LINES + 1 - *heading - FIXED_LINES, 1);
	render_section(out, report, render_top);
}

static void draw(struct report *report, const struct selection *selection)
{
	char *buffer __free = NULL, *keys __free = NULL, *rest, *line;
	struct output out = { .unicode = text_locale_is_utf8, .width = MAX(COLS - 1, 20) };
	int heading = 1, y = 0;
	const struct sort_key *sort = selection->sort ?: sort_keys;

	if (report)
		report->selection = *selection;
	buffer = report ? CAPTURE(&out, compose, report, &heading) : aprintf("Measuring...\n");
	erase();
	for (rest = buffer; y < LINES - 1 && (line = strsep(&rest, "\n")); y++) {
		attrset(y == heading ? A_BOLD : A_NORMAL);
		mvaddstr(y, 0, line);
		/* On a narrow terminal the line has wrapped. */
		if (getcury(stdscr) > y && move(y + 1, 0) == OK)
			clrtobot();
	}
	for (const struct sort_key *key = sort_keys; key->name; key++)
		if (key != sort)
			append(&keys, "  ", "%c %s", key->letter, key->name);
	attrset(A_REVERSE);
	if (any_subject_has(list_cgroups))
		append(&keys, " | ", "c %s", selection->by_cgroup ? "processes" : "cgroups");
	mvaddnstr(LINES - 1, 0, phrase("by %s: %s  q quit", sort->name, keys).s, COLS);
	refresh();
}

/* False to quit. A resize arrives as a key too. */
static bool take_keys(struct report *report, struct selection *selection, u64 deadline_ns)
{
	draw(report, selection);
	while (sleep_until(0)) {
		u64 left_ns = minus(deadline_ns, now_ns());
		int key;

		timeout((int)MIN(left_ns / NS_PER_MS, KEY_WAIT_MS));
		key = getch();
		if (key == 'q')
			return false;
		if (key == 'c' && any_subject_has(list_cgroups))
			selection->by_cgroup ^= true;
		for (const struct sort_key *sort = sort_keys; sort->name; sort++)
			if (key == sort->letter)
				selection->sort = sort;
		if (key != ERR)
			draw(report, selection);
		if (left_ns < NS_PER_MS)
			return true;
	}
	return false;
}

static void open_screen(void)
{
	if (!newterm(NULL, stdout, stdin))
		die("the terminal type is unknown; set TERM, or use --batch");
	cbreak();
	noecho();
	keypad(stdscr, TRUE);
	curs_set(0);
}

int cmd_top(const struct options *options)
{
	bool batch = options->batch || !isatty(STDOUT_FILENO) || !isatty(STDIN_FILENO);
	u64 interval_ns = options->interval_ns ?: 2 * NS_PER_S;
	struct selection selection = options->selection;
	struct report *report = NULL;
	struct sampler sampler __cleanup(sampler_free) = {};
	struct error *error = NULL;
	struct output out;

	selection.figures_only = true;
	signals_defer();
	die_on(module_use(options->probes));
	die_on(sampler_next(&sampler));
	output_open_result(&out, NULL, false);
	out.max_payers = 0;
	if (!batch)
		open_screen();
	/* The screen stays for an interval after its last sample. */
	for (u64 done = 0, tick = now_ns(); !batch || done < options->count; done++) {
		next_tick(&tick, interval_ns);
		if (!(batch ? sleep_until(tick) : take_keys(report, &selection, tick)) ||
		    done == options->count)
			break;
		error = sampler_next(&sampler);
		if (error)
			break;
		report_free(report);
		report = report_of(&sampler.window, &selection);
		if (!batch)
			continue;
		render_summary(&out, report);
		render_section(&out, report, render_top);
		fputc('\n', out.file);
		if (!output_flush(&out))
			break;
	}
	if (!batch)
		endwin();
	report_free(report);
	output_close(&out);
	die_on(error);
	return 0;
}
