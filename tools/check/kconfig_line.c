// SPDX-License-Identifier: GPL-2.0
/* Parses CONFIG_X=y, "# CONFIG_X is not set" and CONFIG_X policy<{'arm64': 'y'}>. */
#include <json.h>

#include "check/kconfig_line.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
#define DEFAULT_FLAVOUR "generic"

static enum option_id find_option(const char *name)
{
	for (enum option_id option = 0; option < NR_OPTIONS; option++)
		if (same(kconfig_options[option].name, name))
			return option;
	return OPTION_NONE;
}

/* @name is ARCH, ARCH-FLAVOUR or NULL. */
struct column column_named(const char *name)
{
	const char *dash = name ? strchr(name, '-') : NULL;

	return (struct column) {
		name ? arch_named(phrase("%.*s", (int)strcspn(name, "-"), name).s) : NULL,
		dash ? dash + 1 : NULL,
	};
}

/* Returns the flavour in @name, which may be empty; NULL for another arch than @column's. */
static const char *flavour_in(const char *name, const struct column *column)
{
	struct column named = column_named(name);

	return named.arch == column->arch ? named.flavour ?: "" : NULL;
}

static bool header_lists_flavour(const struct column *column)
{
	char *list __free = aprintf("%s", column->flavours), *name;

	for (char *rest = list; (name = strsep(&rest, " "));)
		if (same(flavour_in(name, column) ?: "", column->flavour ?: DEFAULT_FLAVOUR))
			return true;
	return false;
}

/* A flavour's own value goes before its architecture's. Returns NULL if there is neither. */
static const char *pick(struct json_object *policy, struct column *column, bool *has_flavours)
{
	const char *value = NULL;

	json_object_object_foreach(policy, name, item) {
		const char *flavour = flavour_in(name, column);

		if (!flavour)
			continue;
		column->found_arch = true;
		if (same(flavour, column->flavour ?: DEFAULT_FLAVOUR)) {
			column->found_flavour = true;
			return json_object_get_string(item) ?: "";
		}
		if (*flavour)
			*has_flavours = true;
		else
			value = json_object_get_string(item) ?: "";
	}
	return value;
}

/* The policy is a Python dictionary of strings, and json-c takes its single quotes. */
static bool read_policy(struct lines *lines, const char *text, struct column *column,
			struct statement *statement)
{
	char *dictionary __free = must(strndup(text, strcspn(text, ">")));
	struct json_object *policy;
	bool has_flavours = false;
	struct phrase value;

	if (!column->arch)
		return lines_fail(lines, "annotations hold several architectures; choose one, as in: --arch arm64");
	policy = json_tokener_parse(dictionary);
	if (!json_object_is_type(policy, json_type_object)) {
		json_object_put(policy);
		return lines_fail(lines, "the policy of %s is not of the form {'arm64': 'y'}",
				  statement->name);
	}
	column->asked = true;
	value = phrase("%s", pick(policy, column, &has_flavours) ?: "absent");
	json_object_put(policy);
	if (same(value.s, "absent") && has_flavours && !column->flavour &&
	    !header_lists_flavour(column))
		return lines_fail(lines, "%s differs between flavours; choose one, as in: --arch %s-FLAVOUR",
				  statement->name, column->arch->name);
	if (!list_has("y,n,-,absent", value.s))
		return lines_fail(lines, "%s must be y, n or -, not '%.20s'", statement->name, value.s);
	statement->setting = same(value.s, "absent") ? UNSTATED : same(value.s, "y") ? ON : OFF;
	return true;
}

/* Kconfig reads only the letter, so a comment may follow it. */
static bool read_value(struct lines *lines, const char *value, struct statement *statement)
{
	const char *rest = value + !!*value + strspn(value + !!*value, " \t");

	if ((*value == 'y' || *value == 'n') && (!*rest || *rest == '#'))
		statement->setting = *value == 'y' ? ON : OFF;
	else if (statement->option != OPTION_NONE)
		return lines_fail(lines, "%s must be y or n, not '%.20s'", statement->name, value);
	return true;
}

/* A bad line has its error in @lines; a foreign one is no part of a config. */
struct statement kconfig_line(struct lines *lines, const char *line, struct column *column)
{
	const char *name = line + strspn(line, "# \t"), *end = name + strspn(name, NAME_CHARACTERS);
	const char *rest = end + strspn(end, " \t"), *policy = strstr(rest, "policy<");
	struct statement statement = { LINE_SETTING };
	bool good = true;

	COPY(statement.name, phrase("%.*s", (int)(end - name), name).s);
	statement.option = find_option(statement.name);
	if (starts(line, "# FLAVOUR:"))
		COPY(column->flavours, rest + strspn(rest, ": "));
	if (*line == '#' && starts(name, "CONFIG_") && same(rest, "is not set"))
		statement.setting = OFF;
	else if (!*line || *line == '#')
		statement.kind = LINE_COMMENT;
	else if (starts(name, "CONFIG_") && *end == '=')
		good = read_value(lines, end + 1, &statement);
	else if (!starts(name, "CONFIG_") || rest[strspn(rest, NAME_CHARACTERS)] != '<')
		statement.kind = LINE_FOREIGN;
	else if (policy == rest && statement.option != OPTION_NONE)
		good = read_policy(lines, policy + strlen("policy<"), column, &statement);
	if (!good)
		statement.kind = LINE_BAD;
	return statement;
}

/* After whole annotations: a misspelt --arch must not pass for a kernel that has nothing. */
bool kconfig_column_exists(struct lines *lines, const struct column *column)
{
	if (!column->asked || (column->found_arch && (!column->flavour || column->found_flavour)) ||
	    header_lists_flavour(column))
		return true;
	return lines_fail(lines, "these annotations have nothing for %s%s%s%s%s", column->arch->name,
			  column->flavour ? "-" : "", column->flavour ?: "",
			  *column->flavours ? "; they have " : "", column->flavours);
}
