/* SPDX-License-Identifier: GPL-2.0 */
/* Conclusions in plain sentences, and the rules that draw them. docs/causes.md lists those. */
#ifndef NC_FINDINGS_H
#define NC_FINDINGS_H

#include "cgroups/cgroups.h"
#include "core/render/json.h"

#define MAX_FINDINGS 40

struct findings {
	struct finding {
		const char *id;
		s64 pid;	/* of the process that it is about, or 0 */
		char text[640];	/* may hold users' text, unescaped */
		struct process_row process;	/* its latest that has a policy, or zeroes */
	} items[MAX_FINDINGS];
	size_t count;
};

void findings_add(struct findings *findings, const char *id, char *text);
void findings_judge(struct findings *findings, const struct snapshot *window,
		    const struct summary *summary, const struct cgroup_costs *cgroups,
		    const struct report *whole);
struct phrase describe_policy(const struct findings *findings, const struct finding *finding);
void render_findings(const struct output *out, const struct findings *findings);
void json_add_findings(struct json_object *parent, const struct findings *findings);

DECLARE_STATE(findings, struct findings, report_findings)

/* Below these, an idle or settled machine would raise findings. */
#define MIN_PAGES 256
#define MIN_NS (10 * NS_PER_MS)

/*
 * Every remedy is worded through this, on one line. The guest test named @test applies
 * it and sees the trouble go, and docs/causes.md lists it.
 */
#define REMEDY(test, text) " Remedy: " text

/* All that a rule may look at. */
struct facts {
	const struct snapshot *window;
	const struct summary *sum;
	const struct cgroup_costs *cgroups;
	const struct machine_row *machine;
	/* The first two; but a scope that is cut from wider figures gets its counts of events here. */
	const struct snapshot *wider;
	const struct summary *wider_sum;
	/* Rules run for each process, so these are worked out before. */
	struct snapshot by_pid;			/* for rows_of() */
	struct process_row all_processes;
	struct stayed_row all_stayed;		/* of the wider one */
	const struct node_row *fullest;		/* the node that turned most pages away, or NULL */
	u64 turned_away;			/* how many those were */
	s64 *pid;	/* where a rule notes the process that its finding is about */
};

/* The process that suffers most, or the processes of one cgroup added up. */
struct victim {
	struct process_row row;
	struct phrase name;
	u64 amount;	/* as the rule measures it */
	size_t others;	/* how many more suffer enough for the rule */
};

/*
 * A row in a subject's table of rules, which ends with an empty one. Findings are listed by
 * rank, lowest first. Adjacent rules with one id are alternatives: the first that applies wins.
 *
 * A rule that blames no single process has only @judge, which returns the finding's text or
 * NULL. Any other rule measures each process, by a @field of its row or through @measure. Of
 * those that it @applies to, the one with the greatest amount is the victim to @describe.
 */
struct rule {	/* NOLINT(clang-analyzer-optin.performance.Padding): in the order of a row */
	unsigned char rank;	/* the more it is likely to cost, the lower */
	const char *id;
	char *(*describe)(const struct facts *facts, const struct victim *victim);
	bool (*applies)(const struct facts *facts, const struct process_row *row, u64 amount);
	u64 (*measure)(const struct facts *facts, const struct process_row *row);
	size_t field;
	bool by_cgroup;	/* if it applies to no process, add up those of each cgroup */
	bool of_machine;	/* it says nothing about a scope */
	char *(*judge)(const struct facts *facts);
	/* The part of what balancing cost a process that the rule's finding would account for. */
	u64 (*explains)(const struct facts *facts, const struct process_row *row);
};

/* The table NAME_rules of each NAME/findings.c that is built, then NULL; see subject.mk. */
extern const struct rule *const rule_tables[];

#define FIELD(member) .field = offsetof(struct process_row, member)

/*
 * The pages of a process that failed to move for the reason @why. Its @row counts folios of any
 * size, so they are taken to have the mean size of all folios that failed for that reason.
 */
#define unmoved_pages(facts, row, why) ((row)->why##_count * \
	MIN((facts)->all_stayed.why##_pages / MAX((facts)->all_processes.why##_count, 1), (facts)->sum->thp_pages))

/* A view of the window in which the table @name has only the rows of one process. */
#define rows_of(facts, name, pid) snapshot_where(&(facts)->by_pid, TABLE_##name, "pid", pid)

/* A set of nodes. The last place stays empty. */
struct nodes {
	bool has[NC_MAX_NODES + 1];
};

u64 explained_ns(const struct facts *facts, const struct process_row *row);
bool is_notable(const struct facts *facts, const struct process_row *row, u64 ns);
bool time_matters(const struct facts *facts, u64 ns);
bool returns_matter(u64 back, u64 moved_pages, u64 moved_folios);
u64 balancing_cost_ns(const struct facts *facts, const struct process_row *row);
bool refusals_matter(const struct facts *facts, u64 pages);
bool holds_cold_pages(const struct snapshot *window, s64 node);
u64 pages_turned_away(const struct snapshot *window, s64 node);
struct phrase balanced_nodes(const struct snapshot *window);
struct nodes nodes_of_mask(u64 mask);
struct phrase list_nodes(struct nodes nodes);
struct phrase describe_nodes(struct nodes nodes);
const struct process_row *latest_row_of(const struct snapshot *window, s64 pid);
struct phrase name_process(const struct process_row *row);
struct phrase name_cgroup(const char *path);
struct phrase name_mover(const struct snapshot *window, const char *reason);

#endif
