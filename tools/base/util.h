/* SPDX-License-Identifier: GPL-2.0 */
/* Errors, memory and short-lived strings, for every layer. */
#ifndef NC_BASE_UTIL_H
#define NC_BASE_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long u64;
typedef long long s64;

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define COPY(array, text) copy_text(array, sizeof(array), text)
#define PRINTF(n) __attribute__((__format__(printf, n, (n) + 1)))

#define NS_PER_MS 1000000ULL
#define NS_PER_S 1000000000ULL

enum { EXIT_FINDING = 1, EXIT_ERROR = 2 };

/* Called before die() prints, so that a full-screen command can leave the screen. */
extern void (*before_error)(void);

PRINTF(1) _Noreturn void die(const char *format, ...);
PRINTF(1) void warn(const char *format, ...);

void *must(void *allocation);
void *grow(void *array, size_t count, size_t size);
void copy_text(char *to, size_t size, const char *text);
PRINTF(1) const char *fmt(const char *format, ...);
bool parse_u64(const char *text, u64 *value);
bool list_has(const char *list, const char *item);
u64 now_ns(void);

static inline bool same(const char *a, const char *b)
{
	return !strcmp(a, b);
}

static inline bool starts(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

/* Counters are read one after another, so a part can be ahead of its whole. */
static inline u64 minus(u64 a, u64 b)
{
	return a > b ? a - b : 0;
}

#endif
