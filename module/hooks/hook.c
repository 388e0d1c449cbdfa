// SPDX-License-Identifier: GPL-2.0
/* What all hooks share: the gate, lists of names, callers, and the reason for a failure. */
#include <linux/ctype.h>
#include <linux/hash.h>
#include <linux/string.h>

#include "hooks/hook.h"

unsigned int nc_armed __read_mostly = 1;

int nc_hook_fail(struct nc_hook *hook, int err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(hook->failure, sizeof(hook->failure), format, args);
	va_end(args);
	return err;
}

/* Copies the list's first name, and returns the rest; NULL at the end. */
const char *nc_next_name(const char *list, char *name)
{
	size_t len = strcspn(list, " ");

	if (!len)
		return NULL;
	snprintf(name, NC_NAME_LEN, "%.*s", (int)len, list);
	return skip_spaces(list + len);
}

/* Without its module's name, or a suffix of the compiler's. It is empty where kallsyms has none. */
void nc_name_function(char *name, unsigned long address)
{
	snprintf(name, NC_NAME_LEN, "%ps", (void *)address);
	name[isdigit(*name) ? 0 : strcspn(name, " .")] = '\0';
}

/* Whether one of a list of @names is a part of @function. */
bool nc_name_has(const char *function, const char *names)
{
	char name[NC_NAME_LEN];

	while ((names = nc_next_name(names, name)))
		if (strstr(function, name))
			return true;
	return false;
}

/*
 * Naming an address takes thousands of instructions, and a cgroup at its limit would pay them
 * for each reclaim. An answer is one word, so CPUs share them without a lock.
 */
bool nc_is_among(struct nc_callers *callers, unsigned long address)
{
	unsigned long *slot = &callers->answers[hash_long(address, NC_ANSWER_BITS)];
	unsigned long answer = READ_ONCE(*slot);

	if ((answer & ~1UL) != address << 1) {
		char function[NC_NAME_LEN];

		nc_name_function(function, address);
		answer = address << 1 | nc_name_has(function, callers->names);
		WRITE_ONCE(*slot, answer);
	}
	return answer & 1;
}
