/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own names for what it numbers, taken from its trace events. */
#ifndef NC_PROBES_NAMES_H
#define NC_PROBES_NAMES_H

#include "core/terms.h"

/* Indexed by number; NULL where this kernel has no such reason. */
extern const char *const nc_reason_names[NC_REASONS];
extern const char *const nc_skip_names[NC_SKIPS];

#endif
