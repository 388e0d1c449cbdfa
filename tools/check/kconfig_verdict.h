/* SPDX-License-Identifier: GPL-2.0 */
/* What follows from a kernel config, and from its change. */
#ifndef NC_MODEL_KCONFIG_VERDICT_H
#define NC_MODEL_KCONFIG_VERDICT_H

#include "findings/findings.h"
#include "check/kconfig.h"

bool lockdown_bars_debugfs(const struct kconfig *config);
struct phrase module_support(const struct kconfig *config);
char *kconfig_unstated(const struct kconfig *config, bool for_module);
char *kconfig_defaulted(const struct kconfig *config);
void kconfig_judge(struct findings *findings, const struct kconfig *config);
void kconfig_compare(struct findings *findings, const struct kconfig *old,
		     const struct kconfig *new);

#endif
