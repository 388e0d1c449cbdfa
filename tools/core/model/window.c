// SPDX-License-Identifier: GPL-2.0
/* Subtracts rows, by their schema. */
#include "core/model/window.h"
#include "core/subject.h"

/* True if any counter grew, or may have. */
bool row_subtract(enum table_id table, void *row, const void *before)
{
	bool grew = false;

	for_each_field(field, table) {
		u64 *to = field_in(field, row);
		const u64 *from = field_in(field, before);

		if (field->role == MARGIN) {
			*to += *from;
			grew |= *to != 0;
		}
		for (size_t i = 0; field->role == COUNTER && i < field->size / sizeof(u64); i++) {
			to[i] = minus(to[i], from[i]);
			grew |= to[i] != 0;
		}
	}
	return grew;
}

/*
 * With an empty @before, the window runs from the module's load. It does after a
 * reload too, as the counters started again, and it says so.
 */
void snapshot_window(struct snapshot *window, const struct snapshot *before,
		     const struct snapshot *after)
{
	static const struct snapshot empty;
	const struct module_row *module = GET(after, module);
	struct window_row span = {};
	union any_row row;

	span.reloads = ROWS(before, module) && GET(before, module)->loaded_ns != module->loaded_ns;
	if (span.reloads)
		before = &empty;
	span.probe_changes = minus(module->probe_changes_since_load,
				   GET(before, module)->probe_changes_since_load);
	span.ns = minus(GET(after, clock)->now_ns,
			MAX(GET(before, clock)->now_ns, module->loaded_ns));

	snapshot_free(window);
	for (enum table_id id = 0; id < nr_tables; id++) {
		const struct schema *schema = schema_of(id);

		if (schema->presence == NEVER)
			continue;
		for (size_t i = 0; i < after->tables[id].count; i++) {
			memcpy(&row, after->tables[id].rows[i], schema->row_size);
			if (schema->presence == EVENTS && snapshot_find(before, id, &row))
				continue;
			if (schema->presence != COUNTS ||
			    row_subtract(id, &row, snapshot_get(before, id, &row)))
				snapshot_put(window, id, &row);
		}
	}
	call_subjects(subtract, window, before, after);
	snapshot_put(window, TABLE_window, &span);
}
