// SPDX-License-Identifier: GPL-2.0
/* Joins the samples of a folder across restarts and reboots, after which clocks and ids start again. */
#include "cgroups/cgroups.h"
#include "record/folder.h"

/* Returns the time for which nothing was recorded before @sample, the first of its part. */
static u64 bridge_gap(struct seam *seam, const struct snapshot *sample, bool reloaded)
{
	struct span span = span_of(sample, 0);
	u64 gap_ns = seam->unix_ns ? minus(span.start.unix_ns, seam->unix_ns) : 0;
	u64 now_ns = GET(sample, clock)->now_ns, expected_ns = seam->now_ns + gap_ns + span.ns;

	if (now_ns == seam->now_ns + span.ns && !clock_jumped(now_ns, expected_ns))
		return 0;
	if (seam->now_ns)
		seam->clock_shift_ns += expected_ns - now_ns;
	if (reloaded && clock_jumped(now_ns, expected_ns))
		seam->cgroup_shift += MAX_HIERARCHIES << NC_HIERARCHY_SHIFT;
	return gap_ns;
}

/* These are the rows that the module numbers as it makes them, such as those of processes. */
static void shift_ids(struct seam *seam, struct snapshot *sample)
{
	for (enum table_id table = 0; table < nr_tables; table++) {
		if (schema_of(table)->presence != COUNTS || !same(schema_of(table)->fields->name, "id"))
			continue;
		for_each_row_as(u64, id, sample, table) {
			*id += seam->id_shift;
			seam->highest_id = MAX(seam->highest_id, *id);
		}
	}
}

void seam_join(struct seam *seam, struct snapshot *sample, bool starts_part)
{
	u64 loaded_ns = ROWS(sample, module) ? GET(sample, module)->loaded_ns : seam->loaded_ns;
	u64 now_ns = GET(sample, clock)->now_ns;
	bool reloaded = seam->now_ns && (loaded_ns != seam->loaded_ns || now_ns < seam->now_ns);

	if (starts_part)
		for_each_row(row, sample, window)
			row->gap_ns = bridge_gap(seam, sample, reloaded);
	if (reloaded)
		seam->id_shift = seam->highest_id;
	seam->unix_ns = GET(sample, date)->unix_ns;
	seam->now_ns = now_ns;
	seam->loaded_ns = loaded_ns;

	shift_ids(seam, sample);
	for_each_row(row, sample, clock)
		row->now_ns += seam->clock_shift_ns;
	for_each_row(row, sample, slow)
		row->end_ns += seam->clock_shift_ns;
	for_each_row(row, sample, cgroup)
		row->id += seam->cgroup_shift;
	for (enum table_id table = 0; seam->cgroup_shift && table < nr_tables; table++)
		for_each_cgroup_id(id, sample, table)
			*id += *id ? seam->cgroup_shift : 0;
}
