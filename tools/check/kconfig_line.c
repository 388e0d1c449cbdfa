// SPDX-License-Identifier: GPL-2.0
/* Parses CONFIG_X=y, "# CONFIG_X is not set" and CONFIG_X policy<{'arm64': 'y'}>. */
#include <json.h>

#include "check/check.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
#define DEFAULT_FLAVOUR "generic"

/* The set of just that option; an empty one if it does not matter here. */
static u64 find_option(const char *name)
{
	for (enum option_id option = 0; option < NR_OPTIONS; option++)
		if (same(kconfig_options[option].name, name))
			return 1ULL << option;
	return 0;
}

/* @name is ARCH, ARCH-FLAVOUR or NULL. */
struct annotations annotations_for(const char *name)
{
	const char *dash = name ? strchr(name, '-') : NULL;

	return (struct annotations) {
		name ? arch_named(phrase("%.*s", (int)strcspn(name, "-"), name).s) : NULL,
		dash ? dash + 1 : NULL,
	};
}

/* Returns the flavour in @name, which may be empty; NULL if it is of another architecture. */
static const char *flavour_in(const char *name, const struct annotations *notes)
{
	struct annotations named = annotations_for(name);

	return named.arch == notes->arch ? named.flavour ?: "" : NULL;
}

static bool header_lists_flavour(const struct annotations *notes)
{
	for (char *rest = strdupa(notes->flavours); rest;)
		if (same(flavour_in(strsep(&rest, " "), notes) ?: "",
			 notes->flavour ?: DEFAULT_FLAVOUR))
			return true;
	return false;
}

/* A flavour's own value goes before its architecture's. Returns NULL if there is neither. */
static const char *policy_value(struct json_object *policy, struct annotations *notes,
				bool *has_flavours)
{
	const char *value = NULL;

	json_object_object_foreach(policy, name, item) {
		const char *flavour = flavour_in(name, notes);

		if (!flavour)
			continue;
		notes->found |= !notes->flavour || same(flavour, notes->flavour);
		if (same(flavour, notes->flavour ?: DEFAULT_FLAVOUR))
			return json_object_get_string(item) ?: "";
		if (*flavour)
			*has_flavours = true;
		else
			value = json_object_get_string(item) ?: "";
	}
	return value;
}

/* A policy is a Python dictionary of strings, and json-c accepts its single quotes. */
static enum setting parse_policy(struct lines *lines, const char *name, const char *text,
				 struct annotations *notes)
{
	struct json_object *policy = json_tokener_parse(strndupa(text, strcspn(text, ">")));
	bool valid = json_object_is_type(policy, json_type_object), has_flavours = false;
	const char *found = valid ? policy_value(policy, notes, &has_flavours) : NULL;
	enum setting setting = !found ? UNSTATED : same(found, "y") ? ON : OFF;

	notes->has_policy = true;
	if (!notes->arch)
		lines_fail(lines, "annotations hold several architectures; choose one, as in: --arch arm64");
	else if (!valid)
		lines_fail(lines, "the policy of %s is not of the form {'arm64': 'y'}", name);
	else if (!found && has_flavours && !notes->flavour && !header_lists_flavour(notes))
		lines_fail(lines, "%s differs between flavours; choose one, as in: --arch %s-FLAVOUR",
			   name, notes->arch->name);
	else if (found && !list_has("y,n,-", found))
		lines_fail(lines, "%s must be y, n or -, not '%.20s'", name, found);
	json_object_put(policy);
	return setting;
}

/* At the end of a file. A misspelt --arch must not pass for a kernel that has no options. */
void annotations_check(struct lines *lines, const struct annotations *notes)
{
	if (notes->has_policy && notes->arch && !notes->found && !header_lists_flavour(notes))
		lines_fail(lines, "these annotations have nothing for %s%s%s%s%s",
			   notes->arch->name, notes->flavour ? "-" : "", notes->flavour ?: "",
			   *notes->flavours ? "; they have " : "", notes->flavours);
}

/* Kconfig reads only the letter, so a comment may follow it. */
static enum setting parse_value(struct lines *lines, const char *name, const char *value)
{
	const char *rest = value + !!*value + strspn(value + !!*value, " \t");

	if ((*value == 'y' || *value == 'n') && (!*rest || *rest == '#'))
		return *value == 'y' ? ON : OFF;
	if (find_option(name))
		lines_fail(lines, "%s must be y or n, not '%.20s'", name, value);
	return UNSTATED;
}

/* LINE_OTHER is a line that no config has. A bad value leaves its error in @lines. */
struct kconfig_line kconfig_parse(struct lines *lines, const char *text, struct annotations *notes)
{
	const char *name = text + strspn(text, "# \t"), *end = name + strspn(name, NAME_CHARACTERS);
	const char *rest = end + strspn(end, " \t");
	struct kconfig_line line = { LINE_SETTING };

	COPY(line.name, phrase("%.*s", (int)(end - name), name).s);
	line.option = find_option(line.name);
	if (starts(text, "# FLAVOUR:"))
		COPY(notes->flavours, rest + strspn(rest, ": "));
	if (*text == '#' && starts(name, "CONFIG_") && same(rest, "is not set"))
		line.setting = OFF;
	else if (!*text || *text == '#')
		line.kind = LINE_COMMENT;
	else if (starts(name, "CONFIG_") && *end == '=')
		line.setting = parse_value(lines, line.name, end + 1);
	else if (!starts(name, "CONFIG_") || rest[strspn(rest, NAME_CHARACTERS)] != '<')
		line.kind = LINE_OTHER;
	else if (starts(rest, "policy<") && line.option)
		line.setting = parse_policy(lines, line.name, rest + strlen("policy<"), notes);
	return line;
}
