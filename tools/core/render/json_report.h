/* SPDX-License-Identifier: GPL-2.0 */
/* The report as JSON. */
#ifndef NC_RENDER_JSON_REPORT_H
#define NC_RENDER_JSON_REPORT_H

#include "core/render/sections.h"

render_fn render_json;
void json_add_payers(struct json_object *array, const struct report *report, bool by_cgroup);

#endif
