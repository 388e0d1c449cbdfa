/* SPDX-License-Identifier: GPL-2.0 */
/* Ping-pong: pages that go straight back to the node that they came from. */
#ifndef NC_PINGPONG_SUBJECT_H
#define NC_PINGPONG_SUBJECT_H

#include "core/subject.h"

struct nc_pingpong_totals {
	u64 sampled_moves;	/* that met a set which is sampling */
};

struct nc_pingpong_pair {
	u64 pages;
	u64 tier_return_pages;	/* went back to the tier they had left, but to another node */
};

struct nc_pingpong_thread {};
struct nc_pingpong_process {};

int nc_pingpong_init(void);
void nc_pingpong_after_switch(void);
void nc_pingpong_folio_left_node(nc_folio_t *new, nc_folio_t *old);
void nc_pingpong_show_migrations(struct seq_file *file, struct nc_scratch *scratch);
void nc_pingpong_put_info(struct seq_file *file);
void nc_pingpong_put_pair(struct seq_file *file, const struct nc_pair_counts *counts);

static const struct nc_subject nc_pingpong_subject __maybe_unused = {
	.init = nc_pingpong_init,
	.after_switch = nc_pingpong_after_switch,
	.folio_left_node = nc_pingpong_folio_left_node,
	.show_migrations = nc_pingpong_show_migrations,
	.put_info = nc_pingpong_put_info,
	.put_pair = nc_pingpong_put_pair,
};

#endif
