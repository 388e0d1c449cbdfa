// SPDX-License-Identifier: GPL-2.0
/* The names of what the module and the kernel number. */
#include <linux/migrate.h>

#include "core/event.h"

#include <trace/events/migrate.h>

const char *const nc_class_names[NC_CLASSES] = { NC_CLASS_LIST(NC_NAME) };
const char *const nc_kind_names[NC_KINDS + 1] = { NC_KIND_LIST(NC_NAME) "" };
const char *const nc_cause_names[NC_CAUSES] = { NC_CAUSE_LIST(NC_NAME) };
const char *const nc_phase_names[NC_PHASES] = { NC_PHASE_LIST(NC_NAME) };

#undef EM
#undef EMe
#define EM(reason, name) [reason] = name,
#define EMe EM

const char *const nc_reason_names[NC_REASONS] = {
	MIGRATE_REASON
	[NC_REASON_UNKNOWN] = "unknown",
};
