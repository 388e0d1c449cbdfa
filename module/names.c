// SPDX-License-Identifier: GPL-2.0
/* The names that both debugfs and the tracepoints use. */
#include "names.h"

const char *const nc_class_names[NC_CLASSES] = { NC_CLASS_LIST(NC_NAME) };
const char *const nc_kind_names[NC_KINDS + 1] = { NC_KIND_LIST(NC_NAME) "" };
const char *const nc_cause_names[NC_CAUSES] = { NC_CAUSE_LIST(NC_NAME) };
