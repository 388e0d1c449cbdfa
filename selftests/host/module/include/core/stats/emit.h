/* SPDX-License-Identifier: GPL-2.0 */
/* Records go to the test, in place of the statistics. */
#ifndef NC_HOST_EMIT_H
#define NC_HOST_EMIT_H

#include "core/event.h"

void nc_emit(struct nc_event *event);

#endif
