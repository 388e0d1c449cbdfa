// SPDX-License-Identifier: GPL-2.0
/* Takes snapshots from the module's files, and holds its probes on. */
#include "../module/version.h"
#include "core/base/child.h"
#include "core/collect/debugfs.h"
#include "core/collect/rows.h"
#include "core/collect/system.h"
#include "core/subject.h"

#define DIRECTORY PATH_DEBUGFS "/numacost"
/* A module lacks these if it was built without their subject. */
#define OPTIONAL_FILES "scanner,task_moves,movers,uses,sites"

static int holds[16];
static size_t nr_holds;

static struct error *explain(const char *name, int err)
{
	if (!system_has(PATH_MODULE))
		return error_new("the module is not loaded; try: sudo modprobe numacost%s",
				 !any_subject_has(load_and_hold) ? "" :
				 ", or: sudo numacost run -- COMMAND");
	if ((err == EACCES || err == EPERM) && geteuid())
		return error_new("no permission to read " DIRECTORY "; try again with sudo");
	if (err == EPERM && system_setting_is(PATH_LOCKDOWN, "confidentiality"))
		return error_new("lockdown=confidentiality forbids tracing; boot with lockdown=integrity");
	if (!system_has(DIRECTORY))
		return error_new("debugfs is not mounted; try: mount -t debugfs none "
				 PATH_DEBUGFS);
	if (starts(name, "hold/") && err == ENOENT)
		return error_new("no probe group is called '%s'; choose from default, all, faults, hints, migrations, scanner, tasks, causes, phases, fates",
				 name + strlen("hold/"));
	return error_new("cannot open " DIRECTORY "/%s: %s", name, strerror(err));
}

/* The module and its reader are installed together, but the old module may still be loaded. */
struct error *check_release(void)
{
	char *release __free = system_read(PATH_MODULE "/version");

	if (!release || same(release, NC_VERSION))
		return NULL;
	return error_new("the loaded module is of release %.40s, and this reader of " NC_VERSION
			 "; install both from one release, then: sudo modprobe -r numacost && sudo modprobe numacost",
			 release);
}

static struct error *open_file(const char *name, int *fd)
{
	*fd = open(system_path(DIRECTORY "/%s", name).s, O_RDONLY | O_CLOEXEC);
	return *fd < 0 ? explain(name, errno) : NULL;
}

/* Keeps @groups on until probes_release(), or the end of this process. */
struct error *probes_hold(const char *groups)
{
	struct error *error = check_release() ?: ask_subjects(forbid_probes);

	if (error)
		return error;
	do {
		char *name __free = aprintf("hold/%.*s", (int)strcspn(groups, ","), groups);
		size_t len = strcspn(groups, ",");

		if (!len || strcspn(groups, "./") < len || nr_holds == ARRAY_SIZE(holds))
			return error_new("--probes takes group names with commas between them");
		error = open_file(name, &holds[nr_holds]);
		nr_holds += !error;
		groups += len;
	} while (!error && *groups++);
	return error;
}

void probes_release(void)
{
	while (nr_holds)
		close(holds[--nr_holds]);
}

static struct error *read_file(struct snapshot *snapshot, const char *name)
{
	int fd;

	return open_file(name, &fd) ?:
	       rows_read_debugfs(must(fdopen(fd, "r")), phrase(DIRECTORY "/%s", name).s, snapshot);
}

/* The groups that are on, with those that readers hold; empty if that cannot be read. */
struct phrase probes_now(void)
{
	struct snapshot info __cleanup(snapshot_free) = {};

	free(check_release() ?: read_file(&info, "info"));
	return phrase("%s", GET(&info, module)->probes);
}

/* Whether a reader loaded it, and the last one will unload it. */
bool module_is_transient(void)
{
	return system_setting_is(PATH_PROBES, "none") && system_setting_is(PATH_TRANSIENT, "Y");
}

/* To patch its code the kernel interrupts every CPU, and for a kprobe arm64 stops them all. */
static void warn_of_patching(void)
{
	char *cpus __free = system_setting("/sys/devices/system/cpu/nohz_full");

	if (cpus && isdigit((unsigned char)*cpus) &&
	    (!system_has(PATH_MODULE) || same(probes_now().s, "none")))
		warn("switching the probes on, and later off, briefly stops the nohz_full CPUs %s; to have that happen only once, keep the module loaded",
		     cpus);
}

/* Keeps @groups on until this process ends. NULL is the default ones. */
struct error *module_use(const char *groups)
{
	groups = groups ?: "default";
	warn_of_patching();
	return any_subject_has(load_and_hold) ? ask_subjects(load_and_hold, groups) :
						probes_hold(groups);
}

static struct error *read_files(struct snapshot *snapshot)
{
	static const char *const files[] = {
		"hints", "scanner", "faults", "migrations", "task_moves", "movers", "processes",
		"vmstat", "slow", "uses", "sites", "health", "info",
	};
	struct snapshot first __cleanup(snapshot_free) = {};
	struct error *error;
	int pin;

	/* An open file pins the module, so all that follows is from one load. */
	error = check_release() ?: open_file("info", &pin);
	if (error)
		return error;
	/* vmstat is read on both sides of the counts, to learn how much was in flight. */
	error = read_file(&first, "vmstat");
	for_each_in(file, files)
		if (!list_has(OPTIONAL_FILES, *file) ||
		    system_has(phrase(DIRECTORY "/%s", *file).s))
			error = error ?: read_file(snapshot, *file);
	close(pin);
	for_each_row(row, snapshot, vmstat) {
		const struct vmstat_row *earlier = snapshot_get(&first, TABLE_vmstat, row);

		row->moving = minus(row->events, earlier->events);
	}
	return error;
}

/* Makes sampler->window the window since the last call. A failure changes nothing. */
struct error *sampler_next(struct sampler *sampler)
{
	struct snapshot now __cleanup(snapshot_free) = {};
	struct error *error = read_files(&now);

	system_describe(&now);
	error = error ?: ask_subjects(narrow_sample, &now);
	if (error)
		return error;
	call_subjects(sample, &now, &sampler->last);
	snapshot_window(&sampler->window, &sampler->last, &now);
	SWAP(sampler->last, now);
	return NULL;
}

/* Takes the first sample, and finds out early whether the subjects' rows fit this machine. */
struct error *sampler_start(struct sampler *sampler)
{
	hide_from_khugepaged();
	return sampler_next(sampler) ?: ask_subjects(attach, &sampler->window);
}

void sampler_free(struct sampler *sampler)
{
	snapshot_free(&sampler->last);
	snapshot_free(&sampler->window);
}
