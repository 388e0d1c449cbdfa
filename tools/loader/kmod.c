// SPDX-License-Identifier: GPL-2.0
/*
 * libkmod is opened only when needed: it brings in libcrypto, and linking that costs
 * as much as a whole report.
 */
#include <dlfcn.h>
#include <libkmod.h>

#include "loader/loader.h"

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

const char *const loader_remedy = "try: make && sudo make install";

struct error *loader_open(void)
{
	void *library;

	if (kmod.context)
		return NULL;
	library = dlopen("libkmod.so.2", RTLD_LAZY);
	if (!library FUNCTIONS(LACKS))
		return error_new("%s; try: sudo apt install libkmod2, or dnf install kmod-libs",
				 dlerror());
	kmod.context = must(kmod.new(NULL, NULL));
	kmod.set_log_priority(kmod.context, 0);
	return NULL;
}

struct error *loader_find(char **path)
{
	struct error *error = loader_open();
	struct kmod_module *module;

	if (error || kmod.module_new_from_name(kmod.context, "numacost", &module))
		return error;
	if (kmod.module_get_path(module))
		*path = must(strdup(kmod.module_get_path(module)));
	kmod.module_unref(module);
	return NULL;
}

int loader_insert(const char *path, const char *options)
{
	char *all __free = NULL;
	struct kmod_module *module;
	int err = kmod.module_new_from_path(kmod.context, path, &module);

	if (err)
		return -err;
	/* Ours come after those of modprobe.d, and so win. */
	all = aprintf("%s %s", kmod.module_get_options(module) ?: "", options);
	err = kmod.module_insert_module(module, 0, all);
	kmod.module_unref(module);
	return -err;
}

void loader_remove(void)
{
	struct kmod_module *module;

	if (kmod.module_new_from_name(kmod.context, "numacost", &module))
		return;
	kmod.module_remove_module(module, 0);
	kmod.module_unref(module);
}
