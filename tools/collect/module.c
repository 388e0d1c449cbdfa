// SPDX-License-Identifier: GPL-2.0
/*
 * Loads the module with its probes off, so that a killed reader leaves nothing running.
 * libkmod is opened only when needed: it brings in libcrypto, and linking that costs
 * as much as a whole report.
 */
#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <libkmod.h>
#include <unistd.h>

#include "collect/debugfs.h"
#include "collect/module.h"
#include "collect/system.h"

#define FUNCTIONS(X)									\
	X(new) X(set_log_priority) X(module_new_from_name) X(module_new_from_path)	\
	X(module_get_path) X(module_get_options) X(module_insert_module)		\
	X(module_remove_module) X(module_unref)
#define POINTER(name) typeof(kmod_##name) *(name);
#define LACKS(name) || !(kmod.name = (typeof(kmod.name))dlsym(library, "kmod_" #name))

static struct {
	struct kmod_ctx *context;

	FUNCTIONS(POINTER)
} kmod;

static struct error *open_library(void)
{
	void *library;

	if (kmod.context)
		return NULL;
	library = dlopen("libkmod.so.2", RTLD_LAZY);
	if (!library FUNCTIONS(LACKS))
		return error_new("%s; try: sudo apt install libkmod2", dlerror());
	kmod.context = must(kmod.new(NULL, NULL));
	kmod.set_log_priority(kmod.context, 0);
	return NULL;
}

/* Sets @path to the one built beside this program in a checkout, else to any installed one. */
struct error *module_find(char **path)
{
	struct kmod_module *module;
	struct error *error;
	char self[PATH_MAX];

	*path = NULL;
	/* Another machine's files are being read, so this one's kernel is not to be touched. */
	if (!same(system_path("/").s, "/"))
		return NULL;
	if (realpath("/proc/self/exe", self) && same(basename(dirname(self)), "tools")) {
		char *beside __free = aprintf("%s/numacost.ko", dirname(self));

		if (!access(beside, R_OK)) {
			*path = must(strdup(beside));
			return NULL;
		}
	}
	error = open_library();
	if (error || kmod.module_new_from_name(kmod.context, "numacost", &module))
		return error;
	if (kmod.module_get_path(module))
		*path = must(strdup(kmod.module_get_path(module)));
	kmod.module_unref(module);
	return NULL;
}

/* Returns 0 or an errno. */
static int insert(const char *path)
{
	char *options __free = NULL;
	struct kmod_module *module;
	int err = kmod.module_new_from_path(kmod.context, path, &module);

	if (err)
		return -err;
	/* Ours comes after those of modprobe.d, and so wins. */
	options = aprintf("%s probes=none", kmod.module_get_options(module) ?: "");
	err = kmod.module_insert_module(module, 0, options);
	kmod.module_unref(module);
	return -err;
}

/* It stays if another reader has a file open, or someone has set probes= since. */
static void unload(void)
{
	bool unwanted = system_setting_is(PATH_PROBES, "none");
	struct kmod_module *module;

	probes_release();
	if (!unwanted || kmod.module_new_from_name(kmod.context, "numacost", &module))
		return;
	kmod.module_remove_module(module, 0);
	kmod.module_unref(module);
}

static char *explain(int err, const char *path)
{
	char *lockdown __free = system_setting(PATH_LOCKDOWN);

	if (err == EPERM && geteuid())
		return aprintf("loading the module needs root; try again with sudo");
	if (err == EKEYREJECTED || err == ENOKEY || err == EBADMSG ||
	    (err == EPERM && lockdown && !same(lockdown, "none")))
		return aprintf("the kernel rejected the module's signature (Secure Boot or lockdown); sign it and enrol the key, as under SECURE BOOT in 'man numacost'");
	if (err == ENOEXEC || err == EINVAL || err == ENOENT)
		return aprintf("%s does not fit this kernel; rebuild it with 'make', and see dmesg",
			       path);
	return aprintf("cannot load %s: %s; see dmesg", path, strerror(err));
}

/*
 * Sets @obstacle if the module is not to be had, which is no error, as a command
 * may do without. If this call loaded it, it is unloaded at exit.
 */
struct error *module_load(char **obstacle)
{
	char *path __free = NULL;
	struct error *error;
	int err;

	if (system_has(PATH_MODULE))
		return NULL;
	error = module_find(&path) ?: path ? open_library() : NULL;
	if (error)
		return error;
	if (!path) {
		*obstacle = aprintf("the module is not installed for this kernel; try: make && sudo make install");
		return NULL;
	}
	err = insert(path);
	if (!err)
		atexit(unload);
	else if (err != EEXIST)
		*obstacle = explain(err, path);
	return NULL;
}

/* Loads it if need be, and keeps @groups on until this process ends. */
struct error *module_use(const char *groups)
{
	char *obstacle __free = NULL;
	struct error *error = module_load(&obstacle);

	if (obstacle)
		return error_new("%s", obstacle);
	return error ?: probes_hold(groups ?: "default");
}
