/* SPDX-License-Identifier: GPL-2.0 */
/* The runs of numacost ab. */
#ifndef NC_CMD_TRIAL_H
#define NC_CMD_TRIAL_H

#include <regex.h>

#include "core/base/error.h"
#include "core/cmd/progress.h"
#include "compare/knobs.h"
#include "compare/experiment.h"

struct ab {
	struct experiment experiment;
	enum knob_id knob_ids[MAX_FACTORS];
	char *placeholder;	/* of the sweep, in the command; or NULL */
	regex_t regex, *metric;
	const struct snapshot *node_costs;
	bool has_module;
	struct progress progress;
	bool failed;		/* a run did */
	struct error *error;	/* ends the experiment */
};

void trial_run(struct ab *ab, struct run run);

#endif
