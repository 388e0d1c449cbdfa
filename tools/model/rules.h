/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rules behind a report's findings; docs/report.md lists them. Each returns its
 * evidence and a next step that fits the same report, or NULL.
 */
#ifndef NC_MODEL_RULES_H
#define NC_MODEL_RULES_H

#include "model/ledger.h"
#include "model/summary.h"

/* Below these, an idle or settled machine would raise findings. */
#define MIN_PAGES 256
#define MIN_NS (10 * NS_PER_MS)

struct facts {
	const struct snapshot *window;
	const struct summary *sum;
	const struct ledger *ledger;
};

/* In rules_balancing.c. */
char *rule_balancing_costly(const struct facts *facts);
char *rule_balancing_off(const struct facts *facts);
char *rule_balancing_not_built(const struct facts *facts);
char *rule_cpuset_confined(const struct facts *facts);
char *rule_scanner_dominates(const struct facts *facts);
char *rule_node_full(const struct facts *facts);

/* In rules_memory.c. */
char *rule_pingpong(const struct facts *facts);
char *rule_migration_waits(const struct facts *facts);
char *rule_compaction(const struct facts *facts);
char *rule_thp_first_touch(const struct facts *facts);
char *rule_thp_fallback(const struct facts *facts);

#endif
