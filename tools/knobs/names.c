// SPDX-License-Identifier: GPL-2.0
/* Finds the file of a kernel setting by its name. */
#include "core/collect/system.h"
#include "knobs/knobs.h"

static const struct knob named[] = {
	{ "numa_balancing", PATH_BALANCING, "0,1,2,3", "CONFIG_NUMA_BALANCING" },
	{ "thp", PATH_THP "/enabled", "always,madvise,never", "CONFIG_TRANSPARENT_HUGEPAGE" },
	{ "probes", PATH_PROBES },
};

/* Any other name is a path below one of these. The scanner's settings were sysctls until 5.13. */
static const char *const places[] = {
	"/proc/sys/", PATH_DEBUGFS "/sched/numa_balancing/", PATH_BALANCING "_", PATH_THP "/",
	PATH_THP "/khugepaged/",
};

static bool find_file(struct knob *knob, const char *name)
{
	struct stat status;

	for_each_in(place, places) {
		snprintf(knob->path, sizeof(knob->path), "%s%s", *place, name);
		/* Dots part the folders, as for sysctl. That also leaves no way out of the place. */
		for (char *at = knob->path; (at = strchr(at, '.'));)
			*at = '/';
		if (!stat(system_path("%s", knob->path).s, &status) && S_ISREG(status.st_mode))
			return true;
	}
	return false;
}

/* False if there is no such setting. Those of the table are found even where they are not built. */
bool knob_find(struct knob *knob, const char *name)
{
	bool found;

	*knob = (struct knob) {};
	found = strlen(name) < sizeof(knob->name) && find_file(knob, name);
	for_each_in(each, named) {
		if (same(each->name, name) || same(each->path, knob->path)) {
			*knob = *each;
			found = true;
		}
	}
	COPY(knob->name, name);
	return found;
}

/* NULL, with errno, if it cannot be read. In a sysctl, brackets mark no choice. */
char *knob_read(const struct knob *knob)
{
	return starts(knob->path, "/proc/") ? system_read(knob->path) : system_setting(knob->path);
}

/* NULL if there is no such setting to read. */
char *knob_value(const char *name)
{
	struct knob knob;

	return knob_find(&knob, name) ? knob_read(&knob) : NULL;
}
