/* SPDX-License-Identifier: GPL-2.0 */
/* The names of what the module and the kernel number. */
#ifndef NC_NAMES_H
#define NC_NAMES_H

#include "core/terms.h"

extern const char *const nc_class_names[NC_CLASSES];
extern const char *const nc_kind_names[NC_KINDS + 1];
extern const char *const nc_cause_names[NC_CAUSES];

/* From the kernel's trace events, by their probes; NULL where it has no such reason. */
extern const char *const nc_reason_names[NC_REASONS];
extern const char *const nc_skip_names[NC_SKIPS];

#endif
