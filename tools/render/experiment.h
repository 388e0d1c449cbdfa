/* SPDX-License-Identifier: GPL-2.0 */
/* An experiment's results. */
#ifndef NC_RENDER_EXPERIMENT_H
#define NC_RENDER_EXPERIMENT_H

#include "model/experiment.h"
#include "render/output.h"

void render_experiment(const struct output *out, const struct experiment *experiment,
		       bool markdown);
void render_experiment_json(const struct output *out, const struct experiment *experiment);

#endif
