// SPDX-License-Identifier: GPL-2.0
/*
 * All use of libkmod. It is opened only when needed: it brings in libcrypto,
 * and linking that costs as much as a whole report.
 */
#include <dlfcn.h>
#include <libkmod.h>

#include "base/util.h"
#include "collect/loader.h"

#define FUNCTIONS(X)									\
	X(new) X(set_log_priority) X(module_new_from_name) X(module_new_from_path)	\
	X(module_get_path) X(module_get_options) X(module_insert_module)		\
	X(module_remove_module) X(module_unref)
#define POINTER(name) typeof(kmod_##name) *(name);
#define RESOLVE(name) kmod.name = (typeof(kmod.name))need(dlsym(library, "kmod_" #name));

static struct {
	struct kmod_ctx *context;

	FUNCTIONS(POINTER)
} kmod;

static void *need(void *found)
{
	if (!found)
		die("%s; try: sudo apt install libkmod2", dlerror());
	return found;
}

static void open_library(void)
{
	void *library;

	if (kmod.context)
		return;
	library = need(dlopen("libkmod.so.2", RTLD_LAZY));
	FUNCTIONS(RESOLVE)
	kmod.context = must(kmod.new(NULL, NULL));
	kmod.set_log_priority(kmod.context, 0);
}

/* The installed file, or NULL. */
const char *loader_find(void)
{
	struct kmod_module *module;
	const char *path;

	open_library();
	if (kmod.module_new_from_name(kmod.context, "numacost", &module))
		return NULL;
	path = kmod.module_get_path(module);
	path = path ? fmt("%s", path) : NULL;
	kmod.module_unref(module);
	return path;
}

/* @options come after those of modprobe.d. Returns 0 or an errno. */
int loader_insert(const char *path, const char *options)
{
	struct kmod_module *module;
	const char *configured;
	int err;

	open_library();
	err = kmod.module_new_from_path(kmod.context, path, &module);
	if (err)
		return -err;
	configured = kmod.module_get_options(module);
	err = kmod.module_insert_module(module, 0,
					fmt("%s %s", configured ? configured : "", options));
	kmod.module_unref(module);
	return -err;
}

/* The kernel refuses while one of the module's files is open. */
void loader_remove(void)
{
	struct kmod_module *module;

	open_library();
	if (kmod.module_new_from_name(kmod.context, "numacost", &module))
		return;
	kmod.module_remove_module(module, 0);
	kmod.module_unref(module);
}
