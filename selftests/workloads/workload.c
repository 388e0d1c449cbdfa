// SPDX-License-Identifier: GPL-2.0
/*
 * Stages one of the situations in scenarios/ for a shell test: workload NAME [NUMBER] [WORD...].
 * Where faults are slow for a known reason, the word "control" gives the same work without it.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scenarios/scenario.h"

long number;
const char *word;
bool control;

static struct scenario *scenarios;
static char **words;

void add_scenario(struct scenario *scenario)
{
	scenario->next = scenarios;
	scenarios = scenario;
}

bool has_word(const char *wanted)
{
	for (char **at = words; *at; at++)
		if (!strcmp(*at, wanted))
			return true;
	return false;
}

/* For a test that waits for it. */
void announce(const char *line)
{
	puts(line);
	fflush(stdout);
}

static int usage(void)
{
	fputs("usage: workload NAME [NUMBER] [WORD...]; the names are", stderr);
	for (struct scenario *scenario = scenarios; scenario; scenario = scenario->next)
		fprintf(stderr, " %s", scenario->name);
	fputc('\n', stderr);
	return 2;
}

int main(int argc, char **argv)
{
	struct scenario *scenario = argc > 1 ? scenarios : NULL;

	while (scenario && strcmp(scenario->name, argv[1]))
		scenario = scenario->next;
	if (!scenario)
		return usage();
	words = argv + 2;
	if (*words && isdigit(**words))
		number = atol(*words++);
	word = *words;
	control = has_word("control");
	if (scenario->has_figures)
		begin_figures();
	scenario->run();
	return 0;
}
