// SPDX-License-Identifier: GPL-2.0
/* Applies the rules of every subject to a window, in the order of their ranks. */
#include "findings/findings.h"
#include "findings/rules.h"

static u64 measure(const struct rule *rule, const struct facts *facts,
		   const struct process_row *row)
{
	if (rule->measure)
		return rule->measure(facts, row);
	return *(const u64 *)((const char *)row + rule->field);
}

/* Among the process rows of @rows. Of equals, the first is the victim. */
static bool find_victim(struct victim *victim, const struct rule *rule, const struct facts *facts,
			const struct snapshot *rows)
{
	const struct process_row *worst = NULL;
	size_t count = 0;
	u64 most = 0;

	for_each_row(row, rows, process) {
		u64 amount = measure(rule, facts, row);

		if (!rule->applies(facts, row, amount))
			continue;
		if (!count++ || amount > most) {
			worst = row;
			most = amount;
		}
	}
	if (worst)
		*victim = (struct victim) { *worst, name_process(worst), most, count - 1 };
	return worst;
}

/* Short jobs each lose too little to be noticed, yet may lose much together. */
static bool find_victim_cgroup(struct victim *victim, const struct rule *rule,
			       const struct facts *facts)
{
	struct snapshot cgroups __cleanup(snapshot_free) = {};

	for_each_row(row, facts->window, process) {
		struct process_row part;

		/* A sum has the lock holder of its last row, so that must be one that suffers. */
		if (!measure(rule, facts, row))
			continue;
		part = *row;
		part.id = row->cgroup_id;
		snapshot_add_row(&cgroups, TABLE_process, &part);
	}
	if (!find_victim(victim, rule, facts, &cgroups))
		return false;
	victim->name = phrase("The processes of cgroup %s",
			      name_cgroup(cgroup_path(facts->cgroups, victim->row.id)).s);
	return true;
}

/* The text of the rule's finding, or NULL. */
static char *apply(const struct rule *rule, const struct facts *facts)
{
	struct victim victim;

	if (rule->judge)
		return rule->judge(facts);
	if (find_victim(&victim, rule, facts, facts->window) ||
	    (rule->by_cgroup && find_victim_cgroup(&victim, rule, facts)))
		return rule->describe(facts, &victim);
	return NULL;
}

static int compare_ranks(const void *a, const void *b)
{
	return COMPARE(((const struct rule *)a)->rank, ((const struct rule *)b)->rank);
}

/* Frees @text, and does nothing if that is NULL. @id must outlive @findings. */
void findings_add(struct findings *findings, const char *id, char *text)
{
	if (text && findings->count < MAX_FINDINGS) {
		findings->items[findings->count].id = id;
		COPY(findings->items[findings->count].text, text);
		findings->count++;
	}
	free(text);
}

void findings_judge(struct findings *findings, const struct snapshot *window,
		    const struct summary *summary, const struct cgroup_costs *cgroups)
{
	const struct facts facts = { window, summary, cgroups, GET(window, machine) };
	struct rule *all __free = NULL;
	size_t count = 0;

	for_each_provided(rule, rules, id)
		*push(all, count) = *rule;
	qsort(all, count, sizeof(*all), compare_ranks);

	for_each(rule, all, count)
		if (!findings->count || !same(findings->items[findings->count - 1].id, rule->id))
			findings_add(findings, rule->id, apply(rule, &facts));
}
