/* SPDX-License-Identifier: GPL-2.0 */
/* Reads kernel configs as they are kept: whole, in fragments, as annotations, and as patches. */
#ifndef NC_COLLECT_KCONFIG_H
#define NC_COLLECT_KCONFIG_H

#include "core/collect/lines.h"
#include "check/kconfig.h"

/* Files, laid over each other in order. Set the first member, and zero the rest. */
struct kconfig_stack {
	const char *arch;	/* ARCH or ARCH-FLAVOUR, as the user gave it; or NULL */
	struct kconfig config;
	struct kconfig unpatched;
	bool patched, mentions_any;
};

bool kconfig_read(struct lines *lines, struct kconfig_stack *stack);
__must_check struct error *kconfig_load(const char *const *paths, size_t count,
					struct kconfig_stack *stack);
char *kconfig_find(const char *release);

#endif
