// SPDX-License-Identifier: GPL-2.0
/* Loads the module with its probes off, so that a killed reader leaves nothing running. */
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <unistd.h>

#include "collect/loader.h"
#include "collect/module.h"
#include "collect/system.h"

bool module_is_loaded(void)
{
	return !access(system_path("/sys/module/numacost"), F_OK);
}

/* The one built beside this program in a checkout, else the installed one, else NULL. */
const char *module_file(void)
{
	char self[PATH_MAX];

	/* Another machine's files are being read, so this one's kernel is not to be touched. */
	if (*system_path(""))
		return NULL;
	if (realpath("/proc/self/exe", self) && same(basename(dirname(self)), "tools")) {
		const char *path = fmt("%s/numacost.ko", dirname(self));

		if (!access(path, R_OK))
			return path;
	}
	return loader_find();
}

/* It stays if another reader has a file open, or someone has set probes= since. */
static void unload(void)
{
	const char *probes = system_read(PATH_PROBES);

	module_release();
	if (probes && same(probes, "none"))
		loader_remove();
}

static const char *explain(int err, const char *path)
{
	const char *lockdown = system_setting("/sys/kernel/security/lockdown");

	if (err == EPERM && geteuid())
		return "loading the module needs root; try again with sudo";
	if (err == EKEYREJECTED || err == ENOKEY || err == EBADMSG ||
	    (err == EPERM && lockdown && !same(lockdown, "none")))
		return "the kernel rejected the module's signature (Secure Boot or lockdown); sign it and enrol the key, as under SECURE BOOT in 'man numacost'";
	if (err == ENOEXEC || err == EINVAL || err == ENOENT)
		return fmt("%s does not fit this kernel; rebuild it with 'make', and see dmesg", path);
	return fmt("cannot load %s: %s; see dmesg", path, strerror(err));
}

/* NULL, or why not. If this call loaded the module, it is unloaded at exit. */
const char *module_load(void)
{
	const char *path;
	int err;

	if (module_is_loaded())
		return NULL;
	path = module_file();
	if (!path)
		return "the module is not installed for this kernel; try: make && sudo make install";
	err = loader_insert(path, "probes=none");
	if (!err)
		atexit(unload);
	return !err || err == EEXIST ? NULL : explain(err, path);
}

/* Loads it if need be, and keeps @groups on until this process ends. */
void module_use(const char *groups)
{
	const char *why = module_load();

	if (why)
		die("%s", why);
	module_hold(groups ? groups : "default");
}
