/* SPDX-License-Identifier: GPL-2.0 */
/* Faults that must run into a migration. */
#ifndef NC_LIB_WAITS_H
#define NC_LIB_WAITS_H

#include <sys/types.h>

#include "memory.h"

#define QUEUE 3

void move_under_reader(struct region folio, int moves, long hold_ms);
pid_t move_under_queue(struct region page, long hold_ms);

#endif
