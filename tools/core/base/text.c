// SPDX-License-Identifier: GPL-2.0
/* Escapes, clips and rounds. */
#include <langinfo.h>
#include <locale.h>
#include <wchar.h>
#include <wctype.h>

#include "core/base/text.h"

bool text_locale_is_utf8;

/* Names are decoded as UTF-8 in any locale, so that JSON does not depend on it. */
void text_init(void)
{
	setlocale(LC_CTYPE, "");
	text_locale_is_utf8 = same(nl_langinfo(CODESET), "UTF-8");
	setlocale(LC_CTYPE, "C.UTF-8");
}

/* The length of the character at @text, or 0 if it must be escaped. */
static size_t passes(const char *text, enum text_mode mode)
{
	unsigned char byte = *text;
	mbstate_t state = {};
	wchar_t wide;
	size_t len;

	if (byte < ' ')
		return mode == TEXT_DATA;
	if (byte < 0x7f)
		return mode != TEXT_WORD || !strchr(" \\=", byte);
	if (mode == TEXT_ASCII || mode == TEXT_WORD)
		return 0;
	len = mbrtowc(&wide, text, strnlen(text, 4), &state);
	if (len > 4 || !iswprint(wide))
		return 0;
	/* Characters without a width can reorder a terminal's line. */
	return mode == TEXT_DATA || wcwidth(wide) > 0 ? len : 0;
}

char *text_escape(const char *text, enum text_mode mode)
{
	char *buffer = must(malloc(4 * strlen(text) + 1)), *to = buffer;

	while (*text) {
		size_t len = passes(text, mode);

		if (len)
			to = mempcpy(to, text, len);
		else
			to += sprintf(to, "\\x%02x", (unsigned char)*text);
		text += len ? len : 1;
	}
	*to = '\0';
	return buffer;
}

/* Of the character that starts at @at; 0 in the middle of one. */
static size_t width_at(const char *at)
{
	wchar_t wide;

	if (!(*at & 0x80))
		return 1;
	return mbtowc(&wide, at, strnlen(at, 4)) > 0 ? MAX(wcwidth(wide), 1) : 0;
}

size_t text_width(const char *escaped)
{
	size_t width = 0;

	while (*escaped)
		width += width_at(escaped++);
	return width;
}

size_t text_lines(const char *text)
{
	size_t lines = 0;

	for (; *text; text++)
		lines += *text == '\n';
	return lines;
}

/* In place, to two or more @columns. Keeps the end, which is what tells two paths apart. */
char *text_clip(char *escaped, size_t columns)
{
	size_t width = text_width(escaped);
	const char *rest = escaped;

	if (width <= columns)
		return escaped;
	while (*rest && (width + 2 > columns || !width_at(rest)))
		width -= width_at(rest++);
	memmove(escaped + 2, rest, strlen(rest) + 1);
	return memset(escaped, '.', 2);
}

static struct phrase scaled(double value, double step, const char *const *units)
{
	bool whole = true;

	for (; value >= 999.5 && units[1]; units++) {
		value /= step;
		whole = false;
	}
	return phrase("%.*f%s", !whole && value < 9.95, value, *units);
}

struct phrase text_ns(u64 ns)
{
	return scaled(ns, 1000, (const char *[]) { ns ? "ns" : "", "us", "ms", "s", NULL });
}

struct phrase text_count(u64 count)
{
	if (count < 100000000)
		return phrase("%llu", count);
	return scaled(count, 1000, (const char *[]) { "", "k", "M", "G", "T", "P", "E", NULL });
}

struct phrase text_bytes(u64 bytes)
{
	const char *unit = "BKMGTPE";

	for (; bytes >= 1024 && (bytes % 1024 == 0 || bytes >= 10240); unit++)
		bytes = (bytes + 512) / 1024;
	return phrase("%llu%c", bytes, *unit);
}

struct phrase text_mib(u64 bytes)
{
	double mib = bytes / 1048576.0;

	if (mib < 0.05)
		return phrase(bytes ? "<0.1" : "0");
	if (mib < 99999.5)
		return phrase("%.*f", mib < 9999.95, mib);
	return scaled(mib, 1000, (const char *[]) { "", "k", "M", "G", "T", NULL });
}

struct phrase text_percent(u64 part, u64 whole)
{
	return phrase("%.0f%%", 100.0 * part / whole);
}

/* Four significant digits, in at most nine columns. */
struct phrase text_number(double value)
{
	return phrase(fabs(value) >= 1000 && fabs(value) < 1e8 ? "%.0f" : "%.4g", value);
}
