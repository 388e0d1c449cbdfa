// SPDX-License-Identifier: GPL-2.0
/* Applies the rules. */
#include "findings/findings.h"
#include "findings/rules.h"

/* Migrations also go untimed if they nest too deep, but a full table turns faults away too. */
static char *rule_lost_events(const struct facts *facts)
{
	u64 faults = GET(facts->window, lost, .kind = "fault_no_slot")->count;
	u64 calls = GET(facts->window, lost, .kind = "migration_no_slot")->count;

	if (!(has(facts->sum, FIGURE_FAULTS) ? faults : faults + calls))
		return NULL;
	return aprintf("%llu events went untimed because the table of %llu threads was too full."
		       REMEDY(lost_events, "reload the module with a larger max_tasks."),
		       faults + calls, GET(facts->window, module)->max_tasks);
}

#define RULE(id) { #id, rule_##id }

static const struct rule {
	const char *id;
	char *(*judge)(const struct facts *facts);
} rules[] = {
	RULE(vm_balancing),
	RULE(balancing_costly),
	RULE(tier_thrashing),
	RULE(memory_high),
	RULE(reclaim),
	RULE(direct_compaction),
	RULE(khugepaged),
	RULE(mmap_lock),
	RULE(page_lock),
	RULE(io),
	RULE(mmu_notifier),
	RULE(other_sleep),
	RULE(thp_cow),
	RULE(thp_splits),
	RULE(thp_pinned),
	RULE(no_huge_page),
	RULE(memory_stays_remote),
	RULE(balancing_futile),
	RULE(balancing_off),
	RULE(balancing_not_built),
	RULE(tiering_without_tiers),
	RULE(demotion_off),
	RULE(promotion_blocked),
	RULE(cpuset_confined),
	RULE(scanner_dominates),
	RULE(pingpong),
	RULE(node_full),
	RULE(rate_limit),
	RULE(compaction),
	RULE(thp_first_touch),
	RULE(thp_fallback),
	RULE(migration_waits),
	RULE(runqueue),
	RULE(lost_events),
};

/* Takes @text over. Does nothing if it is NULL. */
void findings_add(struct findings *findings, const char *id, char *text)
{
	if (text && findings->count < MAX_FINDINGS) {
		COPY(findings->items[findings->count].id, id);
		COPY(findings->items[findings->count].text, text);
		findings->count++;
	}
	free(text);
}

void findings_judge(struct findings *findings, const struct snapshot *window,
		    const struct summary *summary, const struct ledger *ledger)
{
	for_each_in(rule, rules)
		findings_add(findings, rule->id,
			     rule->judge(&(struct facts) { window, summary, ledger }));
}
