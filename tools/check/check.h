/* SPDX-License-Identifier: GPL-2.0 */
/* What the check of a config and the check of the running machine share. */
#ifndef NC_CHECK_CHECK_H
#define NC_CHECK_CHECK_H

#include "check/kconfig.h"
#include "core/render/output.h"

struct check {
	struct output out;
	struct json_object *document, *settings;	/* NULL for text */
	struct findings findings;
	bool undecided;		/* the config leaves something open */
};

void fact(struct check *check, const char *key, const char *label, const char *value);
void config_facts(struct check *check, const struct kconfig *config, const char *built_in);
void check_machine(struct check *check);

#endif
