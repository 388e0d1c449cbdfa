// SPDX-License-Identifier: GPL-2.0
/* Opens and closes the output, and wraps prose. */
#include "core/render/output.h"

#define LISTED_PAYERS 10
#define MAX_PARAGRAPH 8191

/* A name that nobody can guess, beside the target. */
static int open_temporary(const char *path, char **name)
{
	*name = aprintf("%s.XXXXXX", path);
	return mkostemp(*name, O_CLOEXEC);
}

static bool can_replace(const char *path)
{
	char *name __free = NULL;
	int fd = open_temporary(path, &name);

	return fd >= 0 && !close(fd) && !unlink(name);
}

/* The target keeps its mode. Sets errno if it fails. */
static bool replace(const char *path, const char *text, size_t size)
{
	char *name __free = NULL;
	int fd = open_temporary(path, &name), err;
	mode_t mask = umask(0);
	struct stat old;
	bool written;
	FILE *file;

	umask(mask);
	if (fd < 0)
		return false;
	fchmod(fd, stat(path, &old) ? 0666 & ~mask : old.st_mode & 0777);
	file = must(fdopen(fd, "w"));
	written = fwrite(text, 1, size, file) == size;
	if (!fclose(file) && written && !rename(name, path))
		return true;
	err = errno;
	unlink(name);
	errno = err;
	return false;
}

/* Another user's link, say in /tmp, must not steer what root writes. */
bool is_own_link(const char *path)
{
	struct stat link;

	return !lstat(path, &link) && S_ISLNK(link.st_mode) &&
	       (!link.st_uid || link.st_uid == geteuid());
}

/* The file that a new one can take the place of. NULL if @path must be written in place. */
static char *target_of(const char *path)
{
	struct stat old;
	char *real;

	if (lstat(path, &old) || S_ISREG(old.st_mode))
		return aprintf("%s", path);
	/* Such a link as /dev/stdout stands for a file that is open. */
	if (!is_own_link(path) || starts(path, "/dev/std") || strstr(path, "/fd/"))
		return NULL;
	real = realpath(path, NULL);
	if (real && !stat(real, &old) && S_ISREG(old.st_mode) && can_replace(real))
		return real;
	free(real);
	return NULL;
}

static bool put_held_text(const struct output *out, FILE *file)
{
	return fwrite(out->text, 1, out->size, file) == out->size && !fflush(file);
}

static _Noreturn void cannot_write(const struct output *out)
{
	const char *why = errno == ELOOP ? "it is another user's symbolic link" : strerror(errno);
	const char *instead = "";

	if (out->irreplaceable && out->path && put_held_text(out, stdout))
		instead = "; the result went to standard output instead";
	else if (out->irreplaceable && put_held_text(out, stderr))
		instead = "; the result went to standard error instead";
	die("cannot write %s: %s%s", out->path ?: "the output", why, instead);
}

/*
 * An @atomic file appears whole when it is closed. Until then the old one stays, and
 * the new text is in memory, so that a reader that is killed leaves nothing behind.
 */
void output_open(struct output *out, const char *path, bool atomic)
{
	const char *term = getenv("TERM"), *no_colour = getenv("NO_COLOR");
	int fd;

	*out = (struct output) { .file = stdout, .width = WIDTH, .max_payers = LISTED_PAYERS };
	if (!path || same(path, "-")) {
		bool smart = term && !same(term, "dumb");

		out->terminal = isatty(STDOUT_FILENO);
		out->colour = out->terminal && smart && !(no_colour && *no_colour);
		out->unicode = out->terminal && smart && text_locale_is_utf8;
		return;
	}
	out->path = path;
	out->target = atomic ? target_of(path) : NULL;
	if (out->target) {
		if (!can_replace(out->target))
			cannot_write(out);
		out->file = must(open_memstream(&out->text, &out->size));
		return;
	}
	fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | (is_own_link(path) ? 0 : O_NOFOLLOW),
		  0666);
	if (fd < 0)
		cannot_write(out);
	out->file = must(fdopen(fd, "w"));
}

/* Likewise, for what cannot be measured again. What cannot be written is then printed. */
void output_open_result(struct output *out, const char *path, bool atomic)
{
	output_open(out, path, atomic);
	out->irreplaceable = true;
	if (out->target)
		return;
	out->stream = out->file;
	out->file = must(open_memstream(&out->text, &out->size));
}

static bool pass_on(struct output *out)
{
	if (!fflush(out->file) && !ferror(out->file) &&
	    (!out->stream || put_held_text(out, out->stream)))
		return true;
	if (errno != EPIPE)
		cannot_write(out);
	clearerr(out->file);
	return false;
}

/* False if nobody is reading any more, which is no error. */
bool output_flush(struct output *out)
{
	bool wanted = pass_on(out);

	if (out->stream)
		rewind(out->file);
	return wanted;
}

void output_close(struct output *out)
{
	bool wanted = pass_on(out), written;
	sigset_t all, before;

	if (out->stream) {
		fclose(out->file);
		out->file = out->stream;
	}
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	written = !out->path ||
		  (!fclose(out->file) && (!out->target || replace(out->target, out->text, out->size)));
	sigprocmask(SIG_SETMASK, &before, NULL);
	if (wanted && !written)
		cannot_write(out);
	free(out->target);
	free(out->text);
}

/* Users' text, such that none of it becomes a control, or markup in Markdown. */
char *output_safe(const struct output *out, const char *text)
{
	char *safe __free = text_escape(text, out->unicode ? TEXT_UNICODE : TEXT_ASCII);
	char *result = must(calloc(2 * strlen(safe) + 1, 1)), *to = result;

	for (text = safe; *text; *to++ = *text++)
		if (out->markdown && strchr("\\`*_[]<>|&~#!$", *text))
			*to++ = '\\';
	return result;
}

/* After a blank line: @text in @colour, and the @rest of its line. */
void output_heading(const struct output *out, enum colour colour, const char *text,
		    const char *rest)
{
	if (out->colour)
		fprintf(out->file, "\n\033[%dm%s\033[0m%s\n", colour, text, rest);
	else
		fprintf(out->file, "\n%s%s\n", text, rest);
}

/* In Markdown, a word such as "-" or "1." would start a list if it started a line. */
static bool may_break(const char *at, bool markdown)
{
	return *at == ' ' && (!markdown || strcspn(at + 1, " ") > strspn(at + 1, "-+=1.)"));
}

/* The length of the first line. Markdown would show a break within a word as a space. */
static size_t first_line(const char *text, size_t room, bool markdown)
{
	size_t len;

	if (strnlen(text, room + 1) <= room)
		return strlen(text);
	for (len = room; len; len--)
		if (may_break(text + len, markdown))
			return len;
	for (len = room; markdown; len++)
		if (!text[len] || may_break(text + len, true))
			return len;
	for (len = room; (text[len] & 0xc0) == 0x80;)
		len--;
	return len;
}

/* Wraps under @bullet, which takes two columns beside the spaces before it, if there is one. */
void output_bullet(const struct output *out, const char *bullet, const char *text)
{
	char *safe __free = output_safe(out, text);
	int columns = *bullet ? 2 + (int)strspn(bullet, " ") : 0;
	struct phrase indent = phrase("%*s", columns, "");

	for (text = safe; *text; bullet = indent.s) {
		size_t len = first_line(text, out->width - columns, out->markdown);

		fprintf(out->file, "%s%.*s\n", bullet, (int)len, text);
		text += len + strspn(text + len, " ");
	}
}

void output_item(const struct output *out, const char *text)
{
	output_bullet(out, out->colour ? phrase("\033[%dm* \033[0m", YELLOW).s : "* ", text);
}

/* A paragraph, or in Markdown an item. A @format that starts with \n leaves a blank line first. */
void output_wrap(const struct output *out, const char *format, ...)
{
	char *text __free = format_arguments(format);

	if (!out->markdown)
		text[strnlen(text, MAX_PARAGRAPH)] = '\0';
	if (*format == '\n')
		fputc('\n', out->file);
	output_bullet(out, out->markdown ? "- " : "", text + (*format == '\n'));
}
