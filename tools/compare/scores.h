/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a benchmark's results from what it printed. */
#ifndef NC_COLLECT_SCORES_H
#define NC_COLLECT_SCORES_H

#include <regex.h>

#include "core/collect/lines.h"
#include "compare/experiment.h"

bool scores_read(struct lines *lines, const regex_t *metric, struct scores *scores);

#endif
