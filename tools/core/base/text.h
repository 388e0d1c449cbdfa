/* SPDX-License-Identifier: GPL-2.0 */
/* Figures and untrusted text, made fit to show. */
#ifndef NC_BASE_TEXT_H
#define NC_BASE_TEXT_H

#include "core/base/util.h"

/* What passes unchanged. Any other byte becomes \xNN. */
enum text_mode {
	TEXT_ASCII,	/* printable ASCII */
	TEXT_UNICODE,	/* printable UTF-8 */
	TEXT_DATA,	/* that and ASCII controls, for formats with escapes of their own */
	TEXT_WORD,	/* one word of a debugfs line */
};

/* Whether the user's locale takes UTF-8. */
extern bool text_locale_is_utf8;

void text_init(void);
char *text_escape(const char *text, enum text_mode mode);
size_t text_width(const char *escaped);
size_t text_lines(const char *text);
char *text_clip(char *escaped, size_t columns);
struct phrase text_ns(u64 ns);
struct phrase text_count(u64 count);
struct phrase text_bytes(u64 bytes);
struct phrase text_mib(u64 bytes);
struct phrase text_percent(u64 part, u64 whole);
struct phrase text_number(double value);

#endif
