// SPDX-License-Identifier: GPL-2.0
/* Loads the module with its probes off, so that a killed reader leaves nothing running. */
#include <errno.h>
#include <libgen.h>
#include <libkmod.h>
#include <limits.h>
#include <unistd.h>

#include "collect/module.h"
#include "collect/system.h"

bool module_is_loaded(void)
{
	return !access(system_path("/sys/module/numacost"), F_OK);
}

static struct kmod_ctx *kmod_open(void)
{
	struct kmod_ctx *kmod = must(kmod_new(NULL, NULL));

	kmod_set_log_priority(kmod, 0);
	return kmod;
}

/* The one built beside this program in a checkout, else the installed one, else NULL. */
const char *module_file(void)
{
	struct kmod_module *module;
	const char *path = NULL;
	struct kmod_ctx *kmod;
	char self[PATH_MAX];

	/* Another machine's files are being read, so this one's kernel is not to be touched. */
	if (*system_path(""))
		return NULL;
	if (realpath("/proc/self/exe", self) && same(basename(dirname(self)), "tools")) {
		path = fmt("%s/numacost.ko", dirname(self));
		if (!access(path, R_OK))
			return path;
		path = NULL;
	}
	kmod = kmod_open();
	if (!kmod_module_new_from_name(kmod, "numacost", &module)) {
		if (kmod_module_get_path(module))
			path = fmt("%s", kmod_module_get_path(module));
		kmod_module_unref(module);
	}
	kmod_unref(kmod);
	return path;
}

/* It stays if another reader has a file open, or someone has set probes= since. */
static void unload(void)
{
	const char *probes = system_read(PATH_PROBES);
	struct kmod_module *module;
	struct kmod_ctx *kmod;

	module_release();
	if (!probes || !same(probes, "none"))
		return;
	kmod = kmod_open();
	if (!kmod_module_new_from_name(kmod, "numacost", &module)) {
		kmod_module_remove_module(module, 0);
		kmod_module_unref(module);
	}
	kmod_unref(kmod);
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
	struct kmod_module *module;
	struct kmod_ctx *kmod;
	const char *path;
	int err;

	if (module_is_loaded())
		return NULL;
	path = module_file();
	if (!path)
		return "the module is not installed for this kernel; try: make && sudo make install";
	kmod = kmod_open();
	err = kmod_module_new_from_path(kmod, path, &module);
	if (!err) {
		const char *options = kmod_module_get_options(module);

		err = kmod_module_insert_module(module, 0,
						fmt("%s probes=none", options ? options : ""));
		kmod_module_unref(module);
	}
	kmod_unref(kmod);
	if (!err)
		atexit(unload);
	return !err || err == -EEXIST ? NULL : explain(-err, path);
}

/* Loads it if need be, and keeps @groups on until this process ends. */
void module_use(const char *groups)
{
	const char *why = module_load();

	if (why)
		die("%s", why);
	module_hold(groups ? groups : "default");
}
