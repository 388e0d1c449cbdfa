// SPDX-License-Identifier: GPL-2.0
/*
 * Reads configs in the forms in which they are kept: generated, as a defconfig, in fragments,
 * as Ubuntu's annotations, and as patches. The form decides what a missing option means.
 */
#include "check/check.h"

/* No defconfig of a server has fewer settings, and hardly a fragment has more. */
#define DEFCONFIG_SETTINGS 250

struct config_file {
	struct lines *lines;
	struct annotations notes;
	struct kconfig config;
	size_t nr_settings;
	bool generated, partial;	/* as its comments say */
	unsigned int arch_symbols;	/* a bit for each architecture whose symbol it sets */
	bool has_arm64_option;

	/* A patch's config has its added lines and its context, and @old the removed ones. */
	bool is_patch;
	struct kconfig old;
	u64 changed;
	const struct arch *target_arch;	/* as the path of the file that is being patched says */
	const struct arch *first_arch;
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

static void set_arch(struct kconfig *config, const struct arch *arch)
{
	if (arch)
		COPY(config->arch, arch->name);
}

static void read_comment(struct config_file *file, const char *line)
{
	char arch[32], version[64];

	if (sscanf(line, "# Linux/%31s %63s", arch, version) == 2 && isdigit(*version)) {
		/* "x86" may be 32-bit or 64-bit, and its options tell which. */
		COPY(file->config.arch, same(arch, "x86") ? "" : arch);
		set_arch(&file->config, arch_named(arch));
		COPY(file->config.version, version);
		file->generated = true;
	} else if (sscanf(line, "# Linux kernel version: %63s", version) == 1) {
		COPY(file->config.version, version);
	} else if (starts(line, "# Automatically generated") || starts(line, "# FORMAT: ")) {
		file->generated = true;
	} else if (strstr(line, "splitconfig") || starts(line, "## file: ")) {
		/* Ubuntu and Debian split a config into parts. */
		file->partial = true;
		if (strstr(line, "splitconfig"))
			set_arch(&file->config, arch_in(line));
	} else if (file->lines->number == 1 && starts(line, "# ")) {
		/* Fedora and RHEL start with the architecture. */
		set_arch(&file->config, arch_named(line + 2));
	}
}

static void apply(struct kconfig *config, const struct kconfig_line *line)
{
	kconfig_set(config, line->setting == ON ? line->option : 0,
		    line->setting == OFF ? line->option : 0);
}

static void note_arch(struct config_file *file, const struct kconfig_line *line)
{
	if (line->setting != ON)
		return;
	for (const struct arch *arch = arches; arch->name; arch++)
		file->arch_symbols |= same(line->name, arch->symbol) << (arch - arches);
	file->has_arm64_option |= !!strstr(line->name, "ARM64");
}

static void read_config_line(struct config_file *file, const char *text)
{
	struct kconfig_line line = kconfig_parse(file->lines, text, &file->notes);

	if (line.kind == LINE_COMMENT) {
		read_comment(file, text);
	} else if (line.kind == LINE_SETTING) {
		file->nr_settings++;
		note_arch(file, &line);
		apply(&file->config, &line);
	} else if (starts(text, "include \"")) {
		file->partial = true;
	} else {
		/* Reading goes on, as this may yet turn out to be the description of a patch. */
		lines_fail(file->lines,
			   "this is no kernel config: '%.40s' is not CONFIG_NAME=value", text);
	}
}

/* At "+++ PATH". What came before the first of these was only a description. */
static void start_target(struct config_file *file, const char *line)
{
	if (!file->is_patch) {
		*file = (struct config_file) {
			file->lines, { file->notes.arch, file->notes.flavour }, .is_patch = true,
		};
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

static void read_hunk_line(struct config_file *file, char sign, const char *text)
{
	struct kconfig_line line = kconfig_parse(file->lines, text, &file->notes);
	const struct arch *target = file->target_arch;

	if (!line.option || !line.setting)
		return;
	file->first_arch = file->first_arch ?: target;
	if (target && target != file->first_arch)
		lines_fail(file->lines, "the patch is for both %s and %s; choose one, as in: --arch arm64",
			   file->first_arch->name, target->name);
	note_arch(file, &line);
	set_arch(&file->config, target);
	/* A line that is removed from one file may be added to another, earlier or later. */
	if (sign != '+')
		apply(&file->old, &line);
	if (sign != '-')
		apply(&file->config, &line);
	if (sign != ' ') {
		file->changed |= line.option;
		file->config.defaults |= file->target_is_defconfig ? line.option : 0;
	}
}

static void read_line(struct config_file *file, const char *line)
{
	/* The line has been trimmed, and in a hunk its first column matters. */
	char sign = (char)(strchr("+-", *file->lines->line) && *line ? *line : ' ');

	if (starts(line, "+++ ") && file->new_left <= 0) {
		start_target(file, line);
	} else if (!file->is_patch) {
		read_config_line(file, line);
	} else if (starts(file->lines->line, "From ")) {
		lines_fail(file->lines, "this is a series; give each patch with its own --config, or all as one diff");
	} else if (starts(file->lines->line, "@@ -")) {
		file->old_left = hunk_lines(line, " -");
		file->new_left = hunk_lines(line, " +");
	} else if ((file->old_left > 0 || file->new_left > 0) && *line != '\\') {
		file->old_left -= sign != '+' && file->old_left > 0;
		file->new_left -= sign != '-' && file->new_left > 0;
		line += sign != ' ';
		if (!file->notes.arch || !file->target_arch || file->target_arch == file->notes.arch)
			read_hunk_line(file, sign, line + strspn(line, " \t"));
	}
}

/* A file that several architectures share sets the options of all, and so names none. */
static void infer_arch(struct config_file *file, const struct kconfig *below)
{
	const char *path = strstr(file->lines->name, "arch/");
	const struct arch *by_path = path && strstr(path, "/configs/") ? arch_in(path) : NULL;

	if (*file->config.arch)
		return;
	if (!file->arch_symbols && by_path)
		set_arch(&file->config, by_path);
	else if (__builtin_popcount(file->arch_symbols) == 1)
		set_arch(&file->config, &arches[__builtin_ctz(file->arch_symbols)]);
	else if (!file->arch_symbols && file->has_arm64_option && !*below->arch)
		COPY(file->config.arch, "arm64");
}

static void merge(struct kconfig *config, const struct kconfig *layer)
{
	kconfig_set(config, layer->on, layer->off);
	config->defaults |= layer->defaults;
	if (*layer->arch)
		COPY(config->arch, layer->arch);
}

static void add_patch(struct kconfig_stack *stack, struct config_file *file)
{
	struct kconfig *config = &stack->config, *unpatched = &stack->unpatched;
	u64 kept;

	if (!stack->patched)
		*unpatched = *config;
	/* If an earlier patch changed an option, that one has its original value. */
	kept = ~((unpatched->on ^ config->on) | (unpatched->off ^ config->off));
	file->old.on &= kept;
	file->old.off &= kept;
	file->old.defaults = file->config.defaults;
	COPY(file->old.arch, file->config.arch);
	merge(unpatched, &file->old);

	config->on &= ~file->changed;
	config->off &= ~file->changed;
	config->dropped &= ~file->changed;
	config->dropped |= file->changed & ~(file->config.on | file->config.off);
	config->generated &= !file->changed;
	merge(config, &file->config);
	stack->patched = true;
}

static void add_config(struct kconfig_stack *stack, struct config_file *file)
{
	const char *name = strrchr(file->lines->name, '/') ?: file->lines->name;
	u64 stated = file->config.on | file->config.off;
	bool defconfig = strstr(name, "defconfig") ||
			 (file->nr_settings >= DEFCONFIG_SETTINGS && stated & OPTION_BIT(MODULES) &&
			  __builtin_popcount(file->arch_symbols) <= 1);

	stack->states_any |= stated != 0;
	if (defconfig && !file->partial && !file->notes.has_policy)
		file->config.defaults = ALL_OPTIONS;
	if (file->generated && !file->partial) {
		kconfig_mark_generated(&file->config);
		stack->config = file->config;
	} else {
		merge(&stack->config, &file->config);
		stack->config.generated = false;
	}
}

/* Merges one more file into the @stack. Only the first error counts, so none ends the reading. */
bool kconfig_read(struct lines *lines, struct kconfig_stack *stack)
{
	struct config_file file = { lines, annotations_for(stack->arch) };
	const struct arch *wanted = file.notes.arch;
	const char *line;

	while ((line = lines_next(lines)))
		read_line(&file, line);
	if (file.old_left != file.new_left)
		lines_fail(lines, "the patch is cut off in the middle of a change");
	if (!file.is_patch)
		annotations_check(lines, &file.notes);
	if (wanted && *file.config.arch && !same(file.config.arch, wanted->name))
		lines_fail(lines, "this config is for %s, and --arch says %s", file.config.arch,
			   stack->arch);
	set_arch(&file.config, wanted);
	infer_arch(&file, &stack->config);
	(file.is_patch ? add_patch : add_config)(stack, &file);
	return !*lines->error;
}

struct error *kconfig_load(const char *const *paths, size_t count, struct kconfig_stack *stack)
{
	if (stack->arch && !annotations_for(stack->arch).arch)
		return error_new("--arch takes a name such as arm64, amd64, s390x or arm64-generic-64k, not '%s'",
				 stack->arch);
	for_each(path, paths, count) {
		struct lines *lines;
		struct error *error = lines_open(*path, &lines) ?:
				      lines_finish(lines, kconfig_read(lines, stack));

		if (error)
			return error;
	}
	if (!stack->states_any && !stack->patched)
		return error_new("%s%s: no kernel config can be judged by this alone, as it states none of CONFIG_NUMA, CONFIG_NUMA_BALANCING, CONFIG_TRANSPARENT_HUGEPAGE and their like; if it is a fragment, give the others too, each with its own flag",
				 *paths, count > 1 ? " and the rest" : "");
	return NULL;
}
