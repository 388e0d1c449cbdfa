// SPDX-License-Identifier: GPL-2.0
/* Errors, memory and short-lived strings. */
#include <stdarg.h>
#include <time.h>

#include "base/text.h"

void (*before_error)(void);

/* Messages quote file names and file contents, so they are escaped too. */
static void complain(const char *format, va_list args)
{
	char message[1024];

	vsnprintf(message, sizeof(message), format, args);
	fprintf(stderr, "numacost: %s\n", text_escape(message, TEXT_ASCII));
}

void die(const char *format, ...)
{
	va_list args;

	if (before_error)
		before_error();
	va_start(args, format);
	complain(format, args);
	va_end(args);
	exit(EXIT_ERROR);
}

void warn(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	complain(format, args);
	va_end(args);
}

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

/* Zeroes the rest, so that rows can be compared as bytes. */
void copy_text(char *to, size_t size, const char *text)
{
	size_t len = strnlen(text, size - 1);

	memcpy(to, text, len);
	memset(to + len, 0, size - len);
}

/* The result lasts for the next 255 calls: long enough for any one line or table row. */
const char *fmt(const char *format, ...)
{
	static char *ring[256];
	static unsigned char next;
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	free(ring[next]);
	ring[next] = must(text);
	return ring[next++];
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

/* Whether the comma-separated @list holds @item. */
bool list_has(const char *list, const char *item)
{
	return strstr(fmt(",%s,", list), fmt(",%s,", item));
}

u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}
