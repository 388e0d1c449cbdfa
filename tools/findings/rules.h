/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rules behind a report's findings; docs/causes.md lists them. Each returns its
 * evidence, with a remedy if that singles one out; or NULL.
 */
#ifndef NC_MODEL_RULES_H
#define NC_MODEL_RULES_H

#include "core/model/ledger.h"
#include "core/model/summary.h"

/* Below these, an idle or settled machine would raise findings. */
#define MIN_PAGES 256
#define MIN_NS (10 * NS_PER_MS)

/*
 * Every remedy is worded through this, on one line. The guest test named @test applies
 * it and sees the trouble go, and docs/causes.md lists it.
 */
#define REMEDY(test, text) " Remedy: " text

struct facts {
	const struct snapshot *window;
	const struct summary *sum;
	const struct ledger *ledger;
};

/* In rules.c. */
bool matters(u64 ns, const struct summary *sum);
struct phrase name_process(const struct process_row *row);
struct phrase name_cgroup(const struct facts *facts, u64 id);
struct phrase clipped_path(const char *path);
struct phrase home_nodes(const struct snapshot *window);

/* In rules_balancing.c. */
char *rule_balancing_costly(const struct facts *facts);
char *rule_balancing_off(const struct facts *facts);
char *rule_balancing_not_built(const struct facts *facts);
char *rule_balancing_futile(const struct facts *facts);
char *rule_cpuset_confined(const struct facts *facts);
char *rule_scanner_dominates(const struct facts *facts);
char *rule_node_full(const struct facts *facts);
char *rule_rate_limit(const struct facts *facts);

/* In rules_guests.c. */
char *rule_vm_balancing(const struct facts *facts);

/* In rules_tiers.c. */
char *rule_tier_thrashing(const struct facts *facts);
char *rule_tiering_without_tiers(const struct facts *facts);
char *rule_demotion_off(const struct facts *facts);
char *rule_promotion_blocked(const struct facts *facts);

/* In rules_memory.c. */
char *rule_pingpong(const struct facts *facts);
char *rule_migration_waits(const struct facts *facts);
char *rule_compaction(const struct facts *facts);

/* In rules_placement.c. */
char *rule_memory_stays_remote(const struct facts *facts);

/* In rules_huge.c. */
u64 pinned_pages_of(const struct facts *facts, const struct process_row *row);
char *rule_thp_first_touch(const struct facts *facts);
char *rule_thp_fallback(const struct facts *facts);
char *rule_thp_cow(const struct facts *facts);
char *rule_thp_splits(const struct facts *facts);
char *rule_thp_pinned(const struct facts *facts);
char *rule_no_huge_page(const struct facts *facts);

/* In rules_causes.c. */
char *rule_memory_high(const struct facts *facts);
char *rule_reclaim(const struct facts *facts);
char *rule_direct_compaction(const struct facts *facts);
char *rule_khugepaged(const struct facts *facts);
char *rule_mmap_lock(const struct facts *facts);
char *rule_page_lock(const struct facts *facts);
char *rule_io(const struct facts *facts);
char *rule_mmu_notifier(const struct facts *facts);
char *rule_other_sleep(const struct facts *facts);
char *rule_runqueue(const struct facts *facts);

#endif
