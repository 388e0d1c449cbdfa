/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Memory, arrays, strings, errors and the C library's common headers, for every layer.
 *
 * A string has one owner. A short one is a struct phrase, passed by value. A
 * "char *" result is the caller's, who mostly declares it __free. A "const char *"
 * is borrowed.
 */
#ifndef NC_BASE_UTIL_H
#define NC_BASE_UTIL_H

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef unsigned long long u64;
typedef long long s64;

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define SWAP(a, b) ({ typeof(a) a_ = (a); (a) = (b); (b) = a_; })
#define COPY(array, text) copy_text(array, sizeof(array), text)
#define PRINTF(n) __attribute__((__format__(printf, n, (n) + 1)))
#define __must_check __attribute__((__warn_unused_result__))
#define __cleanup(function) __attribute__((__cleanup__(function)))
#define __free __cleanup(free_variable)

/* gcc 8 would make the pointer itself const with typeof(&*(items)). */
#define for_each(item, items, count) \
	for (typeof((items)[0]) (*item) = (items); (item) && (item) < (items) + (count); (item)++)
#define for_each_in(item, array) for_each(item, array, ARRAY_SIZE(array))

/* A new last element, of an array that only push() has sized. */
#define push(items, count) ((items) = grow(items, count, sizeof(*(items))), &(items)[(count)++])

/* By a u64 @member, the greatest first. Equals keep their order, as glibc sorts by merging. */
#define SORT_BY(items, count, member)				\
	qsort_r(items, count, sizeof(*(items)), greater_first,	\
		&(size_t) { offsetof(typeof(*(items)), member) })

/* The first index @i for which @condition holds, as it must for all later ones; or @count. */
#define BISECT(i, count, condition) ({		\
	size_t low_ = 0, end_ = (count);	\
						\
	while (low_ < end_) {			\
		size_t i = (low_ + end_) / 2;	\
						\
		if (condition)			\
			end_ = (i);		\
		else				\
			low_ = (i) + 1;		\
	}					\
	low_;					\
})

/* In a function like printf(), its arguments as a string. */
#define format_arguments(format) ({	\
	va_list args;			\
	char *text_;			\
					\
	va_start(args, format);		\
	text_ = must(vasprintf(&text_, format, args) < 0 ? NULL : text_); \
	va_end(args);			\
	text_;				\
})

#define MIB (1ULL << 20)
#define NS_PER_MS 1000000ULL
#define NS_PER_S 1000000000ULL
#define NS_PER_DAY (86400 * NS_PER_S)

enum { EXIT_FINDING = 1, EXIT_ERROR = 2 };

/* For text of a known bound. That of "f().s" lasts to the end of its statement. */
struct phrase {
	char s[512];
};

/*
 * Errors travel up as values: a function that can fail returns one, for the caller to pass on or
 * free, or else NULL. Only a command, or its output, may end the reader with one.
 */
struct error {
	char text[1024];	/* the cause, and the remedy */
};

#define warn(...) error_warn(error_new(__VA_ARGS__))
#define die(...) error_exit(error_new(__VA_ARGS__))

PRINTF(1) __must_check struct error *error_new(const char *format, ...);
void error_warn(struct error *error);
_Noreturn void error_exit(struct error *error);
void die_on(struct error *error);

void *must(void *allocation);
void *grow(void *array, size_t count, size_t size);
int greater_first(const void *a, const void *b, void *offset);
void copy_text(char *to, size_t size, const char *text);
PRINTF(1) struct phrase phrase(const char *format, ...);
PRINTF(1) __must_check char *aprintf(const char *format, ...);
PRINTF(3) void append(char **list, const char *separator, const char *format, ...);
bool parse_u64(const char *text, u64 *value);
bool list_has(const char *list, const char *item);
bool ids_have(const char *list, s64 id);
u64 number_after(const char *text, const char *label);
u64 now_ns(void);

static inline void free_variable(void *variable)
{
	free(*(void **)variable);
}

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
