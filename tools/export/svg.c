// SPDX-License-Identifier: GPL-2.0
/* The pieces that the page's charts are made of. */
#include "export/export.h"

/* @text, as text, between two pieces of markup. */
void put_escaped(FILE *file, const char *before, const char *text, const char *after)
{
	fputs(before, file);
	for (; *text; text++)
		fprintf(file, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
	fputs(after, file);
}

void label(FILE *file, double x, double y, const char *anchor, const char *text)
{
	fprintf(file, "<text x='%.1f' y='%.1f' text-anchor='%s'>", x, y, anchor);
	put_escaped(file, "", text, "</text>\n");
}

void bar(FILE *file, double x, double y, double width, double height, double opacity,
		const char *tip)
{
	fprintf(file, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' opacity='%.2f'>", x, y,
		width, height, opacity);
	put_escaped(file, "<title>", tip, "</title></rect>\n");
}

double time_x(const struct report *report, u64 ns)
{
	return LEFT + (double)PLOT * ns / MAX(report->span.ns, 1);
}

void open_time_chart(FILE *file, const struct report *report, const char *id)
{
	fprintf(file, "<svg id='%s' role='img' viewBox='0 -10 %d %d'>", id, 2 * LEFT + PLOT,
		TALL + 34);
	fprintf(file, "<rect class='back' x='%d' width='%d' height='%d'/>\n", LEFT, PLOT, TALL);
	for (int i = 0; i <= 5; i++)
		label(file, LEFT + PLOT * i / 5.0, TALL + 18, "middle",
		      span_time(&report->span, report->span.ns / 5 * i,
				report->span.ns < 5 * NS_PER_S ? 3 : 1).s);
}
