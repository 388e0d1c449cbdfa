// SPDX-License-Identifier: GPL-2.0
/* Finds out what kind of file each is, and so what its silence on an option means. */
#include <ctype.h>
#include <unistd.h>

#include "check/kconfig_read.h"
#include "check/kconfig_line.h"
#include "core/collect/system.h"

/* No defconfig of a server has fewer lines, and hardly a fragment more. */
#define DEFCONFIG_SETTINGS 250

struct file {
	struct lines *lines;
	struct column column;
	struct kconfig now;
	size_t settings;
	bool foreign;		/* it has a line that no config has, as a patch does */
	bool complete, partial;	/* by its own account */
	unsigned int symbols;	/* the architectures whose option it sets, as bits */
	bool names_arm64;

	/* Of a patch, in which @now is what it adds and what it shows around that. */
	bool is_patch;
	struct kconfig old;
	bool changed[NR_OPTIONS];
	const struct arch *target_arch, *first_arch;
	bool target_is_defconfig;
	long old_left, new_left;	/* lines that the hunk has yet to show */
};

/* The architecture that is a word of @text, or NULL. */
static const struct arch *arch_in(const char *text)
{
	for (const char *word = text; *word; word++) {
		const struct arch *arch;
		int len = starts(word, "x86_64") ? 6 : 0;

		if (word > text && isalnum((unsigned char)word[-1]))
			continue;
		while (isalnum((unsigned char)word[len]))
			len++;
		arch = arch_named(phrase("%.*s", len, word).s);
		if (arch)
			return arch;
	}
	return NULL;
}

static void name_arch(struct kconfig *config, const struct arch *arch)
{
	if (arch)
		COPY(config->arch, arch->name);
}

static void read_comment(struct file *file, const char *line)
{
	char arch[32], version[64];

	if (sscanf(line, "# Linux/%31s %63s", arch, version) == 2 && isdigit(*version)) {
		/* x86 has two widths, and its options tell which. */
		COPY(file->now.arch, same(arch, "x86") ? "" : arch);
		name_arch(&file->now, arch_named(arch));
		COPY(file->now.version, version);
		file->complete = true;
	} else if (sscanf(line, "# Linux kernel version: %63s", version) == 1) {
		COPY(file->now.version, version);
	} else if (starts(line, "# Automatically generated") || starts(line, "# FORMAT: ")) {
		file->complete = true;
	} else if (strstr(line, "splitconfig") || starts(line, "## file: ")) {
		/* Ubuntu and Debian split a config into parts. */
		file->partial = true;
		if (strstr(line, "splitconfig"))
			name_arch(&file->now, arch_in(line));
	} else if (file->lines->number == 1 && starts(line, "# ")) {
		/* Fedora and RHEL start with the architecture. */
		name_arch(&file->now, arch_named(line + 2));
	}
}

static void note_arch(struct file *file, const struct statement *statement)
{
	if (statement->setting != ON)
		return;
	for (const struct arch *arch = arches; arch->name; arch++)
		file->symbols |= same(statement->name, arch->symbol) << (arch - arches);
	file->names_arm64 |= !!strstr(statement->name, "ARM64");
}

static void read_config_line(struct file *file, const char *line)
{
	struct statement statement = kconfig_line(file->lines, line, &file->column);

	if (statement.kind == LINE_COMMENT) {
		read_comment(file, line);
	} else if (statement.kind == LINE_SETTING) {
		file->settings++;
		note_arch(file, &statement);
		if (statement.option != OPTION_NONE && statement.setting)
			kconfig_state(&file->now, statement.option, statement.setting);
	} else if (starts(line, "include \"")) {
		file->partial = true;
	} else {
		/* It may yet turn out to be a patch's description. */
		file->foreign = true;
		lines_fail(file->lines, "this is no kernel config: '%.40s' is not CONFIG_NAME=value",
			   line);
	}
}

/* +++ PATH */
static void start_target(struct file *file, const char *line)
{
	if (!file->is_patch) {
		*file = (struct file) { file->lines, { file->column.arch, file->column.flavour },
					.is_patch = true };
		*file->lines->error = '\0';
	}
	file->target_arch = arch_in(line);
	file->target_is_defconfig = strstr(line, "defconfig");
}

/* @@ -START,COUNT +START,COUNT @@, where a count of 1 is left out. */
static long hunk_lines(const char *line, const char *side)
{
	const char *at = strstr(line, side);

	at = at ? at + 2 + strspn(at + 2, "0123456789") : "";
	return *at == ',' ? strtol(at + 1, NULL, 10) : 1;
}

static bool read_hunk_line(struct file *file, char sign, const char *text)
{
	const struct arch *wanted = file->column.arch, *target = file->target_arch;
	struct statement statement;

	if (wanted && target && target != wanted)
		return true;
	statement = kconfig_line(file->lines, text + strspn(text, " \t"), &file->column);
	if (statement.kind != LINE_SETTING || statement.option == OPTION_NONE || !statement.setting)
		return statement.kind != LINE_BAD;
	file->first_arch = file->first_arch ?: target;
	if (target && target != file->first_arch)
		return lines_fail(file->lines, "the patch is for both %s and %s; choose one, as in: --arch arm64",
				  file->first_arch->name, target->name);
	note_arch(file, &statement);
	name_arch(&file->now, target);
	/* A line that goes from one file may come to another, before or after. */
	if (sign != '+')
		kconfig_state(&file->old, statement.option, statement.setting);
	if (sign != '-')
		kconfig_state(&file->now, statement.option, statement.setting);
	if (sign != ' ') {
		file->changed[statement.option] = true;
		file->now.defaults[statement.option] |= file->target_is_defconfig;
	}
	return true;
}

static bool read_line(struct file *file, const char *line)
{
	/* The line has been trimmed, and in a hunk its first column matters. */
	char sign = (char)(strchr("+-", *file->lines->line) && *line ? *line : ' ');

	if (starts(line, "+++ ") && file->new_left <= 0) {
		start_target(file, line);
	} else if (!file->is_patch) {
		read_config_line(file, line);
	} else if (starts(file->lines->line, "From ")) {
		return lines_fail(file->lines, "this is a series; give each patch with its own --config, or all as one diff");
	} else if (starts(file->lines->line, "@@ -")) {
		file->old_left = hunk_lines(line, " -");
		file->new_left = hunk_lines(line, " +");
	} else if ((file->old_left > 0 || file->new_left > 0) && *line != '\\') {
		file->old_left -= sign != '+' && file->old_left > 0;
		file->new_left -= sign != '-' && file->new_left > 0;
		return read_hunk_line(file, sign, line + (sign != ' '));
	}
	return true;
}

/* A file that several architectures share sets the options of all, and so names none. */
static void guess_arch(struct file *file, const struct kconfig *below)
{
	const char *path = strstr(file->lines->name, "arch/");
	const struct arch *placed = path && strstr(path, "/configs/") ? arch_in(path) : NULL;

	if (*file->now.arch)
		return;
	if (!file->symbols && placed)
		name_arch(&file->now, placed);
	else if (__builtin_popcount(file->symbols) == 1)
		name_arch(&file->now, &arches[__builtin_ctz(file->symbols)]);
	else if (!file->symbols && file->names_arm64 && !*below->arch)
		COPY(file->now.arch, "arm64");
}

static void lay_over(struct kconfig *config, const struct kconfig *layer)
{
	for (enum option_id option = 0; option < NR_OPTIONS; option++) {
		if (layer->stated[option])
			kconfig_state(config, option, layer->stated[option]);
		config->defaults[option] |= layer->defaults[option];
	}
	if (*layer->arch)
		COPY(config->arch, layer->arch);
}

static void add_patch(struct kconfig_stack *stack, struct file *file)
{
	struct kconfig *config = &stack->config;

	COPY(file->old.arch, file->now.arch);
	memcpy(file->old.defaults, file->now.defaults, sizeof(file->old.defaults));
	if (!stack->patched)
		stack->unpatched = *config;
	for (enum option_id option = 0; option < NR_OPTIONS; option++) {
		/* An earlier patch has shown what it was. */
		if (stack->patched && stack->unpatched.stated[option] != config->stated[option])
			file->old.stated[option] = UNSTATED;
		if (!file->changed[option])
			continue;
		config->stated[option] = UNSTATED;
		config->dropped[option] = !file->now.stated[option];
		config->generated = false;
	}
	lay_over(&stack->unpatched, &file->old);
	lay_over(config, &file->now);
	stack->patched = true;
}

static void add_config(struct kconfig_stack *stack, struct file *file)
{
	const char *name = strrchr(file->lines->name, '/') ?: file->lines->name;
	bool whole = strstr(name, "defconfig") ||
		     (file->settings >= DEFCONFIG_SETTINGS && file->now.stated[OPTION_MODULES] &&
		      __builtin_popcount(file->symbols) <= 1);

	for (enum option_id option = 0; option < NR_OPTIONS; option++) {
		stack->mentions_any |= file->now.stated[option];
		file->now.defaults[option] = whole && !file->partial && !file->column.asked;
	}
	if (file->complete && !file->partial) {
		kconfig_complete(&file->now);
		stack->config = file->now;
	} else {
		lay_over(&stack->config, &file->now);
		stack->config.generated = false;
	}
}

/* Lays one more file over the @stack. */
bool kconfig_read(struct lines *lines, struct kconfig_stack *stack)
{
	struct file file = { lines, column_named(stack->arch) };
	const struct arch *wanted = file.column.arch;
	const char *line;

	while ((line = lines_next(lines)))
		if (!read_line(&file, line))
			return false;
	if (lines->end != LINES_EOF || file.foreign)
		return false;
	if (file.old_left != file.new_left)
		return lines_fail(lines, "the patch is cut off in the middle of a change");
	if (!file.is_patch && !kconfig_column_exists(lines, &file.column))
		return false;
	if (wanted && *file.now.arch && !same(file.now.arch, wanted->name))
		return lines_fail(lines, "this config is for %s, and --arch says %s", file.now.arch,
				  stack->arch);
	name_arch(&file.now, wanted);
	guess_arch(&file, &stack->config);
	(file.is_patch ? add_patch : add_config)(stack, &file);
	return true;
}

struct error *kconfig_load(const char *const *paths, size_t count, struct kconfig_stack *stack)
{
	if (stack->arch && !column_named(stack->arch).arch)
		return error_new("--arch takes a name such as arm64, amd64, s390x or arm64-generic-64k, not '%s'",
				 stack->arch);
	for_each(path, paths, count) {
		struct lines *lines;
		struct error *error = lines_open(*path, &lines) ?:
				      lines_finish(lines, kconfig_read(lines, stack));

		if (error)
			return error;
	}
	if (!stack->mentions_any && !stack->patched)
		return error_new("%s%s: no kernel config can be judged by this alone, as it states none of CONFIG_NUMA, CONFIG_NUMA_BALANCING, CONFIG_TRANSPARENT_HUGEPAGE and their like; if it is a fragment, give the others too, each with its own flag",
				 *paths, count > 1 ? " and the rest" : "");
	return NULL;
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
