/* SPDX-License-Identifier: GPL-2.0 */
/* Sites: in which mapping, at which instruction and in which sleep the drawn events spent their time. */
#ifndef NC_SITES_SUBJECT_H
#define NC_SITES_SUBJECT_H

#include "core/subject.h"

struct nc_sites_thread {};
struct nc_sites_process {};
struct nc_sites_totals {};
struct nc_sites_pair {};

int nc_sites_init(void);
int nc_sites_add_files(void);
void nc_areas_exit(void);
void nc_sites_record(const struct nc_event *event);
void nc_find_code(struct nc_code *code);
void nc_sites_put_info(struct seq_file *file);

static __always_inline bool nc_sites_wants(const struct nc_event *event)
{
	return event->weight_ns;
}

static const struct nc_subject nc_sites_subject __maybe_unused = {
	.init = nc_sites_init,
	.add_files = nc_sites_add_files,
	.exit = nc_areas_exit,
	.wants = nc_sites_wants,
	.record = nc_sites_record,
	.find_code = nc_find_code,
	.put_info = nc_sites_put_info,
};

#endif
