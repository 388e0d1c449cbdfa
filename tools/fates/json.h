/* SPDX-License-Identifier: GPL-2.0 */
/* Fates and break-even as JSON. */
#ifndef NC_FATES_JSON_H
#define NC_FATES_JSON_H

#include "core/render/json.h"
#include "fates/worth.h"

void json_add_fates(struct json_object *object, const struct fates *fates);
void json_add_worth(struct json_object *parent, const struct snapshot *window,
		    const struct summary *sum);

#endif
