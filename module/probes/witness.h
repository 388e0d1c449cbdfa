/* SPDX-License-Identifier: GPL-2.0 */
/* Finds probes that are attached, and yet see nothing. All here needs nc_control_lock. */
#ifndef NC_PROBES_WITNESS_H
#define NC_PROBES_WITNESS_H

#include "probes/probe.h"

void nc_witnesses_restart(void);
const char *nc_probe_silence(const struct nc_probe *probe);

#endif
