// SPDX-License-Identifier: GPL-2.0
/* Makes and prints errors. */
#include "core/base/text.h"

struct error *error_new(const char *format, ...)
{
	char *text __free = format_arguments(format);
	struct error *error = must(malloc(sizeof(*error)));

	COPY(error->text, text);
	return error;
}

/* Messages quote file names and file contents, so they are escaped too. */
void error_warn(struct error *error)
{
	char *text __free = text_escape(error->text, TEXT_ASCII);

	fprintf(stderr, "numacost: %s\n", text);
	free(error);
}

void error_exit(struct error *error)
{
	error_warn(error);
	exit(EXIT_ERROR);
}

void die_on(struct error *error)
{
	if (error)
		error_exit(error);
}
