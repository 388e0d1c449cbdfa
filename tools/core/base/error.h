/* SPDX-License-Identifier: GPL-2.0 */
/* Errors travel up as values. Only a command, or its output, may end the reader with one. */
#ifndef NC_BASE_ERROR_H
#define NC_BASE_ERROR_H

#include "core/base/util.h"

/* A function that can fail returns one, for the caller to pass on or free; or else NULL. */
struct error {
	char text[1024];	/* the cause, and the remedy */
};

PRINTF(1) __must_check struct error *error_new(const char *format, ...);
void error_warn(struct error *error);
_Noreturn void error_exit(struct error *error);
void die_on(struct error *error);

#define warn(...) error_warn(error_new(__VA_ARGS__))
#define die(...) error_exit(error_new(__VA_ARGS__))

#endif
