// SPDX-License-Identifier: GPL-2.0
/* numacost top: who paid in the last interval. */
#include <curses.h>
#include <signal.h>
#include <unistd.h>

#include "base/child.h"
#include "cmd/options.h"
#include "collect/module.h"
#include "render/render.h"

/* The summary, the table's heading, "other" and the line of keys. */
#define FIXED_LINES 4
#define KEY_WAIT_MS 100

static const struct {
	int key;
	const char *sort;
} sort_keys[] = {
	{ 's', "stall" }, { 'h', "hints" }, { 'm', "moved" }, { 'n', "scan" }, { 'w', "wait" },
	{ 'p', "pid" },
};

static void restore_terminal(void)
{
	if (!isendwin())
		endwin();
}

/* Draws the text report's own summary and table. */
static void draw(const struct report *report, struct selection *selection)
{
	struct output out = { .unicode = text_locale_is_utf8, .width = MAX(COLS - 1, 20) };
	char *buffer, *rest, *line;
	int heading = 1, y = 0;
	size_t size;

	out.file = must(open_memstream(&buffer, &size));
	if (report) {
		render_summary(&out, report);
		fflush(out.file);
		for (size_t i = 0; i < size; i++)
			heading += buffer[i] == '\n';
		selection->limit = MAX(LINES + 1 - heading - FIXED_LINES, 1);
		render_payers(&out, report, selection);
	} else {
		fputs("Measuring...\n", out.file);
	}
	fclose(out.file);

	erase();
	for (rest = buffer; y < LINES - 1 && (line = strsep(&rest, "\n")); y++) {
		attrset(y == heading ? A_BOLD : A_NORMAL);
		mvaddstr(y, 0, line);
		/* On a narrow terminal the line has wrapped. */
		if (getcury(stdscr) > y && move(y + 1, 0) == OK)
			clrtobot();
	}
	attrset(A_REVERSE);
	mvaddnstr(LINES - 1, 0, fmt("by %s: s stall  h hints  m moved  n scan  w wait  p pid | c %s  q quit",
				    selection->sort ? selection->sort : "stall",
				    selection->by_cgroup ? "processes" : "cgroups"), COLS);
	refresh();
	free(buffer);
}

/* False to quit. A resize arrives as a key too. */
static bool take_keys(const struct report *report, struct selection *selection, u64 deadline_ns)
{
	draw(report, selection);
	while (sleep_until(0)) {
		u64 left_ns = minus(deadline_ns, now_ns());
		int key;

		timeout((int)MIN(left_ns / NS_PER_MS, KEY_WAIT_MS));
		key = getch();
		if (key == 'q')
			return false;
		if (key == 'c')
			selection->by_cgroup ^= true;
		for (size_t i = 0; i < ARRAY_SIZE(sort_keys); i++)
			if (key == sort_keys[i].key)
				selection->sort = sort_keys[i].sort;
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
	before_error = restore_terminal;
	cbreak();
	noecho();
	keypad(stdscr, TRUE);
	curs_set(0);
}

int cmd_top(const struct options *options)
{
	bool batch = options->batch || !isatty(STDOUT_FILENO) || !isatty(STDIN_FILENO);
	struct interval interval = options_interval(options, 2 * NS_PER_S);
	struct selection selection = options->selection;
	struct report *report = NULL;
	struct sampler sampler = {};
	struct output out;

	signals_defer();
	module_use(options->probes);
	sampler_next(&sampler);
	output_open(&out, NULL, false);
	if (!batch)
		open_screen();
	/* The screen stays for an interval after its last sample. */
	for (u64 done = 0, tick = now_ns(); !batch || done < interval.count; done++) {
		tick = next_tick(tick, interval.ns);
		if (!(batch ? sleep_until(tick) : take_keys(report, &selection, tick)) ||
		    done == interval.count)
			break;
		if (report)
			report_free(report);
		report = report_of(sampler_next(&sampler), &selection);
		if (!batch)
			continue;
		render_summary(&out, report);
		render_payers(&out, report, &selection);
		fputc('\n', out.file);
		if (!output_flush(&out))
			break;
	}
	if (!batch)
		restore_terminal();
	if (report)
		report_free(report);
	sampler_free(&sampler);
	return 0;
}
