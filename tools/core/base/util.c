// SPDX-License-Identifier: GPL-2.0
/* Memory and strings. */
#include "core/base/util.h"

void *must(void *allocation)
{
	if (allocation)
		return allocation;
	fputs("numacost: out of memory\n", stderr);
	exit(EXIT_ERROR);
}

/* Makes room for one more in an array of @count that only grow() has sized. */
void *grow(void *array, size_t count, size_t size)
{
	if (count & (count - 1))
		return array;
	return must(reallocarray(array, count ? 2 * count : 1, size));
}

int greater_first(const void *a, const void *b, void *offset)
{
	const u64 *x = a + *(size_t *)offset, *y = b + *(size_t *)offset;

	return COMPARE(*y, *x);
}

/* Zeroes the rest, so that rows can be compared as bytes. */
void copy_text(char *to, size_t size, const char *text)
{
	size_t len = strnlen(text, size - 1);

	memcpy(to, text, len);
	memset(to + len, 0, size - len);
}

struct phrase phrase(const char *format, ...)
{
	char *text __free = format_arguments(format);
	struct phrase result;

	COPY(result.s, text);
	return result;
}

char *aprintf(const char *format, ...)
{
	return format_arguments(format);
}

/* Adds an item to a @list that starts as NULL. */
void append(char **list, const char *separator, const char *format, ...)
{
	char *item __free = format_arguments(format), *old __free = *list;

	*list = aprintf("%s%s%s", old ?: "", old ? separator : "", item);
}

/* Digits only: strtoull() is slow, and would take a sign, blanks and trailing text. */
bool parse_u64(const char *text, u64 *value)
{
	const char *at = text;
	u64 sum = 0;

	for (; *at >= '0' && *at <= '9'; at++)
		if (__builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, *at - '0', &sum))
			return false;
	*value = sum;
	return at > text && !*at;
}

/* Whether the comma-separated @list, which may be NULL, holds @item. */
bool list_has(const char *list, const char *item)
{
	size_t len = strlen(item);

	for (const char *at = list; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL)
		if (!strncmp(at, item, len) && (!at[len] || at[len] == ','))
			return true;
	return false;
}

/* Whether a list of CPUs or nodes, as the kernel writes them ("0-3,8"), holds @id. */
bool ids_have(const char *list, s64 id)
{
	for (char *end; *list >= '0' && *list <= '9'; list = end + (*end == ',')) {
		s64 first = strtoll(list, &end, 10);
		s64 last = *end == '-' ? strtoll(end + 1, &end, 10) : first;

		if (id >= first && id <= last)
			return true;
	}
	return false;
}

/* 0 if there is no @text, or no such @label in it. */
u64 number_after(const char *text, const char *label)
{
	const char *at = text ? strstr(text, label) : NULL;

	return at ? strtoull(at + strlen(label), NULL, 10) : 0;
}

u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}
