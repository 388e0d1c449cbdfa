/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel settings that an experiment changes, and their restoration. */
#ifndef NC_KNOBS_KNOBS_H
#define NC_KNOBS_KNOBS_H

#include "core/base/util.h"

enum knob_id { KNOB_BALANCING, KNOB_THP, KNOB_PROBES, NR_KNOBS };

struct knob {
	const char *name;
	const char *path;
	const char *values;	/* those that --vary takes; NULL if it cannot be varied */
	const char *option;	/* what a kernel without the file lacks */
};

extern const struct knob knobs[NR_KNOBS];

char *knobs_left_changed(void);
struct error *knobs_revive_probes(void);
__must_check struct error *knobs_begin(void);
__must_check struct error *knob_set(enum knob_id id, const char *value);
void knobs_restore(void);

#endif
