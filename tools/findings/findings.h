/* SPDX-License-Identifier: GPL-2.0 */
/* Conclusions in plain sentences, each with its evidence. */
#ifndef NC_FINDINGS_FINDINGS_H
#define NC_FINDINGS_FINDINGS_H

#include "cgroups/costs.h"
#include "core/render/json.h"

#define MAX_FINDINGS 40

struct findings {
	struct finding {
		const char *id;
		char text[640];	/* may hold users' text, unescaped */
	} items[MAX_FINDINGS];
	size_t count;
};

void findings_add(struct findings *findings, const char *id, char *text);
void findings_judge(struct findings *findings, const struct snapshot *window,
		    const struct summary *summary, const struct cgroup_costs *cgroups);
void render_findings(const struct output *out, const struct findings *findings);
void json_add_findings(struct json_object *parent, const struct findings *findings);

extern const struct subject findings_subject;

static inline struct findings *report_findings(const struct report *report)
{
	return report_state(report, &findings_subject);
}

#endif
