/* SPDX-License-Identifier: GPL-2.0 */
/* A scenario is one situation that the program "workload" stages. */
#ifndef NC_SCENARIO_H
#define NC_SCENARIO_H

#include "balancer.h"
#include "counters.h"
#include "figures.h"
#include "tasks.h"

struct scenario {
	const char *name;
	void (*run)(void);
	bool has_figures;
	struct scenario *next;
};

/* From the command line: NUMBER, the first WORD or NULL, and whether a word is "control". */
extern long number;
extern const char *word;
extern bool control;

bool has_word(const char *wanted);
void announce(const char *line);
void add_scenario(struct scenario *scenario);

#define __SCENARIO(name, has_figures)							\
	static void scenario_##name(void);						\
	static void __attribute__((__constructor__)) add_##name(void)			\
	{										\
		static struct scenario self = { #name, scenario_##name, has_figures };	\
											\
		add_scenario(&self);							\
	}										\
	static void scenario_##name(void)

#define SCENARIO(name) __SCENARIO(name, false)
/* It leaves its pid and its own figures in the file "own". */
#define SCENARIO_WITH_FIGURES(name) __SCENARIO(name, true)

#endif
