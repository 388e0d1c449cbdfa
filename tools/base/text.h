/* SPDX-License-Identifier: GPL-2.0 */
/* Figures and untrusted text, made fit to show. Results come from fmt(). */
#ifndef NC_BASE_TEXT_H
#define NC_BASE_TEXT_H

#include "base/util.h"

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
const char *text_escape(const char *text, enum text_mode mode);
size_t text_width(const char *escaped);
const char *text_clip(const char *escaped, size_t columns);
const char *text_ns(u64 ns);
const char *text_count(u64 count);
const char *text_bytes(u64 bytes);
const char *text_mib(u64 bytes);
const char *text_percent(u64 part, u64 whole);
const char *text_number(double value);

#endif
