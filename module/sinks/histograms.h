/* SPDX-License-Identifier: GPL-2.0 */
/* The sink that enters every record in the machine's counters and histograms. */
#ifndef NC_SINKS_HISTOGRAMS_H
#define NC_SINKS_HISTOGRAMS_H

#include "core/event.h"

void nc_histograms_add(const struct nc_event *event);

#endif
