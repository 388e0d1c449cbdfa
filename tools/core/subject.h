/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A subject is a folder beside core/ that the reader can be built without. The core calls one
 * only through this structure, and knows of it only from the list in tools/Makefile.
 */
#ifndef NC_CORE_SUBJECT_H
#define NC_CORE_SUBJECT_H

#include "core/base/util.h"

struct json_object;
struct options;
struct payer;
struct report;
struct sampler;
struct snapshot;
struct summary;
struct view;
struct vmstat_checks;

/* In the order of the text. They combine as bits. */
enum chapter {
	CHAPTER_HEADING = 1 << 0,
	CHAPTER_COSTS = 1 << 1,
	CHAPTER_ANSWER = 1 << 2,	/* what follows from the costs */
	CHAPTER_MOMENTS = 1 << 3,
	CHAPTER_FAULTS = 1 << 4,
	CHAPTER_CAUSES = 1 << 5,
	CHAPTER_SITES = 1 << 6,
	CHAPTER_MATRIX = 1 << 7,
	CHAPTER_REASONS = 1 << 8,	/* why pages moved */
	CHAPTER_OUTCOMES = 1 << 9,	/* and what came of it */
	CHAPTER_PAYERS = 1 << 10,
	CHAPTER_BALANCER = 1 << 11,
	CHAPTER_TIMELINE = 1 << 12,
	CHAPTER_SLOW = 1 << 13,
	CHAPTER_HISTOGRAMS = 1 << 14,
	CHAPTER_HEALTH = 1 << 15,
	CHAPTER_FINDINGS = 1 << 16,
	CHAPTER_VMSTAT = 1 << 17,
	/* Lines under the cost of balancing, wherever its size puts that among the costs. */
	UNDER_BALANCING = 1 << 18,
};

#define ALL_CHAPTERS (UNDER_BALANCING - 1)

/* On one screen, sections get their room in the order of their ranks. These two always do. */
enum { RANK_ALWAYS, RANK_SHRINKS, RANK_FIRST_TABLE, NR_RANKS = 16 };

typedef void section_fn(const struct view *view);

/* Each form may be NULL. A table of the schema that has a key in JSON needs no section for it. */
struct section {	/* NOLINT(clang-analyzer-optin.performance.Padding): as a row reads */
	enum chapter chapter;
	section_fn *full, *brief;
	int rank;
	void (*json)(struct json_object *document, const struct report *report);
};

/* Any member may be left out. Each array ends with an empty row. */
struct subject {
	const struct command *commands;
	const struct flag *flags;
	struct section sections[16];

	/* The command line has been parsed. This may complete the options, or die of them. */
	void (*take_options)(struct options *options);
	/* Takes the place of probes_hold() for a command that needs the module. */
	struct error *(*load_and_hold)(const char *groups);
	/* Returns why no probe may be switched on at present, or NULL. */
	struct error *(*forbid_probes)(void);

	/* Makes a sample of the machine one of the chosen scope. */
	struct error *(*narrow_sample)(struct snapshot *now);
	/* Each adds rows: to the machine's description, to a sample, and to a window. */
	void (*describe)(struct snapshot *machine);
	void (*sample)(struct snapshot *now, const struct snapshot *before);
	void (*subtract)(struct snapshot *window, const struct snapshot *before,
			 const struct snapshot *after);

	/* Work that would disturb a window, before its start or after its end. True if any. */
	bool (*look)(bool start);
	/* A command has nothing to do until then. */
	void (*idle)(u64 deadline_ns);
	/* For "run". True if it has dealt with the latest sample, which the report then skips. */
	bool (*take_sample)(struct sampler *sampler, struct report *report, bool last);
	/* Adds what was learnt beside the module to a window that is to be shown or saved. */
	struct error *(*attach)(struct snapshot *window);

	/* A report has so many bytes for the subject, at first zeroes; see DECLARE_STATE(). */
	size_t state_size;
	/* Returns the part of a window that the report is about, or NULL for all of it. */
	const struct snapshot *(*narrow)(struct report *report, const struct snapshot *window,
					 bool skipped);
	/* Sees each window before the core adds it. One that is @skipped precedes the report. */
	void (*add)(struct report *report, const struct snapshot *window, bool skipped);
	/* Makes its rows agree with the core's, before the summary is made of them. */
	void (*reconcile)(struct snapshot *window);
	/* Holds its counts against vmstat's. */
	void (*check)(struct vmstat_checks *checks, const struct snapshot *window,
		      const struct summary *summary);
	void (*finish)(struct report *report);
	void (*release)(struct report *report);

	/* Where much of the cost of faults lay, for the line that leads the report; or NULL. */
	char *(*name_dearest)(const struct report *report);
	/* The path of a process's cgroup. */
	const char *(*cgroup_path)(const struct report *report, u64 id);
	/* For the list of who pays: a row for each cgroup, and more JSON for a process. */
	size_t (*list_cgroups)(const struct report *report, struct payer **list);
	void (*process_json)(struct json_object *object, const struct report *report,
			     const struct payer *payer);
};

#define MAX_SUBJECTS 48

/* The core itself, then the subjects that were built, then NULL. Hooks run in this order. */
extern const struct subject *const subjects[MAX_SUBJECTS];
/* The names of the others, with spaces between them. */
extern const char subjects_left_out[];

#define for_each_subject(each) \
	for (const struct subject *each, *const *each##_at = subjects; \
	     (each = *each##_at); each##_at++)

/* Over an @array of all subjects. A row ends it if its member @key is zero. */
#define for_each_provided(row, array, key)					\
	for_each_subject(row##_owner)						\
		for (typeof(*row##_owner->array) *row = row##_owner->array; row && row->key; row++)

#define call_subjects(hook, ...) ({			\
	for_each_subject(each_)				\
		if (each_->hook)			\
			each_->hook(__VA_ARGS__);	\
})

/* Calls @hook until one returns other than zero, and yields that. */
#define ask_subjects(hook, ...) ({				\
	typeof(subjects[0]->hook(__VA_ARGS__)) answer_ = 0;	\
								\
	for_each_subject(each_)					\
		if (each_->hook && !answer_)			\
			answer_ = each_->hook(__VA_ARGS__);	\
	answer_;						\
})

#define any_subject_has(hook) ({			\
	bool any_ = false;				\
							\
	for_each_subject(each_)				\
		any_ |= each_->hook != NULL;		\
	any_;						\
})

#endif
