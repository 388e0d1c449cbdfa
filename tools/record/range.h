/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a recording that --from and --to ask for. */
#ifndef NC_MODEL_RANGE_H
#define NC_MODEL_RANGE_H

#include "core/base/error.h"
#include "core/model/report.h"

struct moment {
	enum { MOMENT_NONE, MOMENT_OFFSET, MOMENT_TIME, MOMENT_DATE } kind;
	s64 ns;		/* since the recording's start, midnight or 1970, on the recorder's clock */
};

struct range {
	struct moment from, to;
};

enum place { PLACE_BEFORE, PLACE_INSIDE, PLACE_AFTER };

__must_check struct error *range_parse(struct range *range, const char *from, const char *to);
bool range_anchor(struct range *range, const struct span *first);
enum place range_place(const struct range *range, const struct span *sample);

#endif
