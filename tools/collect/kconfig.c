// SPDX-License-Identifier: GPL-2.0
/* Reads kernel configs. As in Kconfig, the last word on an option stands. */
#include <unistd.h>

#include "collect/kconfig.h"
#include "collect/system.h"

#define KCONFIG_NAME(name) "CONFIG_" #name,
#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

const char *const kconfig_names[NR_OPTIONS] = { KCONFIG_OPTIONS(KCONFIG_NAME) };

static int find_option(const char *name, size_t len)
{
	for (int i = 0; i < NR_OPTIONS; i++)
		if (strlen(kconfig_names[i]) == len && !memcmp(kconfig_names[i], name, len))
			return i;
	return -1;
}

bool kconfig_read(struct lines *lines, struct kconfig *config)
{
	bool recognised = false;
	char *line;

	*config = (struct kconfig) {};
	while ((line = lines_next(lines))) {
		const char *name = line + strspn(line, "# \t");
		size_t len = strspn(name, NAME_CHARACTERS);
		int option = find_option(name, len);
		const char *value = name + len;

		if (!*line || (*line == '#' && !same(value + strspn(value, " \t"), "is not set")))
			continue;
		if (*line != '#' && (!starts(name, "CONFIG_") || *value != '='))
			return lines_fail(lines,
					  "this is no kernel config: '%.40s' is not CONFIG_NAME=value",
					  line);
		if (option < 0)
			continue;
		if (*line != '#' && !same(value, "=y") && !same(value, "=n"))
			return lines_fail(lines, "%s must be y or n, not '%.20s'",
					  kconfig_names[option], value + 1);
		config->set[option] = same(value, "=y");
		recognised = true;
	}
	if (!recognised)
		return lines_fail(lines, "this is no kernel config: it mentions none of CONFIG_MMU, CONFIG_NUMA and their like");
	return lines->end == LINES_EOF;
}

struct error *kconfig_load(const char *path, struct kconfig *config)
{
	struct lines *lines;

	return lines_open(path, &lines) ?: lines_finish(lines, kconfig_read(lines, config));
}

/* The running kernel's, or NULL. */
char *kconfig_find(const char *release)
{
	const struct path paths[] = {
		system_path("/proc/config.gz"), system_path("/boot/config-%s", release),
		system_path("/lib/modules/%s/config", release),
	};

	for_each_in(path, paths)
		if (!access(path->s, R_OK))
			return must(strdup(path->s));
	return NULL;
}

const char *kconfig_thp_default(const struct kconfig *config)
{
	if (!config->set[OPTION_TRANSPARENT_HUGEPAGE])
		return "not built";
	if (config->set[OPTION_TRANSPARENT_HUGEPAGE_MADVISE])
		return "madvise";
	return config->set[OPTION_TRANSPARENT_HUGEPAGE_NEVER] ? "never" : "always";
}
