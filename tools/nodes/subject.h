/* SPDX-License-Identifier: GPL-2.0 */
/* The command nodes. */
#ifndef NC_NODES_SUBJECT_H
#define NC_NODES_SUBJECT_H

#include "core/cmd/options.h"

int cmd_nodes(const struct options *options);

#endif
