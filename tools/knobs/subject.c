// SPDX-License-Identifier: GPL-2.0
/* Keeps other readers from spoiling an experiment's runs. */
#include "core/collect/debugfs.h"
#include "core/subject.h"
#include "knobs/knobs.h"

static struct error *forbid_probes(void)
{
	if (!knobs_in_use() || !same(probes_now().s, "none"))
		return NULL;
	return error_new("a numacost ab is scoring runs with the probes off, and this would spoil them; wait for it to end");
}

const struct subject knobs_subject = { .forbid_probes = forbid_probes };
