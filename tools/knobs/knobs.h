/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel settings that an experiment changes, and their restoration. */
#ifndef NC_KNOBS_KNOBS_H
#define NC_KNOBS_KNOBS_H

#include "core/base/util.h"

struct knob {
	char name[128];
	char path[256];
	const char *values;	/* with commas between them; NULL where the kernel is left to judge */
	const char *option;	/* what a kernel without the file lacks, if that is known */
};

bool knob_find(struct knob *knob, const char *name);
char *knob_read(const struct knob *knob);
char *knob_value(const char *name);
char *knobs_left_changed(void);
struct error *knobs_revive_probes(void);
__must_check struct error *knobs_begin(void);
__must_check struct error *knob_set(const char *name, const char *value);
void knobs_restore(void);

#endif
