/* SPDX-License-Identifier: GPL-2.0 */
/* Has NUMA balancing mark and move known pages. */
#ifndef NC_LIB_BALANCER_H
#define NC_LIB_BALANCER_H

#include "memory.h"

void opt_out_of_balancing(bool out);
struct region place_remote(long pages);
void await_marks(long pages);
long long take_hint_faults(struct region region, long stride);
void restart_scans(void);
void pull_to(struct region region, int node);
void migrate_through_gup(long pages);

#endif
