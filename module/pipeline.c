// SPDX-License-Identifier: GPL-2.0
/*
 * What makes records and what reads them, compiled as one unit. nc_emit() is then
 * inlined, a record stays in registers, and each sink's test of its origin folds
 * away. Compiled apart, a record costs 60 to 100 instructions more.
 */
#include "core/chores.c"
#include "core/fates.c"
#include "core/fault.c"
#include "core/hint.c"
#include "core/migration.c"

#include "sinks/histograms.c"
#include "sinks/processes.c"
#include "sinks/sinks.c"
