// SPDX-License-Identifier: GPL-2.0
/* What all hooks share: the gate, lists of names, and the reason for a failure. */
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

/* Whether the function at @address has @name in its own, whatever suffix the compiler added. */
bool nc_address_is_in(unsigned long address, const char *name)
{
	char function[NC_NAME_LEN];

	snprintf(function, sizeof(function), "%ps", (void *)address);
	return strstr(function, name);
}
