/* SPDX-License-Identifier: GPL-2.0 */
/* What the two sources of this subject share: faults, and looks at page tables. */
#ifndef NC_USES_USES_H
#define NC_USES_USES_H

#include "core/pages.h"
#include "sites/policy.h"
#include "sites/sites.h"

/* Smaller mappings would only crowd the tables. */
#define NC_MIN_AREA SZ_1M

/* faults.c */
extern struct nc_site_table nc_uses;

void nc_note_use(const struct nc_event *event);

/* looks.c */
extern struct nc_site_table nc_looks;

void nc_look(struct nc_uses_process *process);

struct nc_user {
	pid_t tid;
	int node;
};

/* users.c */
int nc_users_init(void);
struct nc_user nc_last_user(const struct nc_area *area, unsigned long address, unsigned long pages, int node);

#endif
