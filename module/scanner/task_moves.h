/* SPDX-License-Identifier: GPL-2.0 */
/* Tasks that the balancer moves. These take no time of their own, so they are only counted. */
#ifndef NC_SCANNER_TASK_MOVES_H
#define NC_SCANNER_TASK_MOVES_H

#include "core/debugfs/files.h"
#include "core/probes/probe.h"

extern struct nc_probe nc_task_probes[];
extern const struct nc_file nc_task_moves_file;

#endif
