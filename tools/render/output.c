// SPDX-License-Identifier: GPL-2.0
/* Opens and closes the output, and wraps prose. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

#include "render/output.h"

static char *unfinished;

static void discard(void)
{
	if (unfinished)
		unlink(unfinished);
}

/* A name that nobody can guess, beside the target, which keeps its mode. */
static int open_temporary(struct output *out, const struct stat *old)
{
	static bool registered;
	mode_t mask = umask(0);
	int fd;

	umask(mask);
	out->target = must(strdup(out->path));
	out->temporary = must(strdup(fmt("%s.XXXXXX", out->path)));
	fd = mkostemp(out->temporary, O_CLOEXEC);
	if (fd < 0)
		return fd;
	fchmod(fd, old ? old->st_mode & 0777 : 0666 & ~mask);
	unfinished = out->temporary;
	if (!registered)
		atexit(discard);
	registered = true;
	return fd;
}

/* Another user's link, say in /tmp, must not steer what root writes. */
static int open_in_place(const char *path, const struct stat *old)
{
	bool own_link = old && S_ISLNK(old->st_mode) && (!old->st_uid || old->st_uid == geteuid());

	return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | (own_link ? 0 : O_NOFOLLOW),
		    0666);
}

/* An @atomic file appears whole when it is closed, and the old one stays until then. */
void output_open(struct output *out, const char *path, bool atomic)
{
	const char *term = getenv("TERM"), *no_colour = getenv("NO_COLOR");
	struct stat status, *old;
	int fd;

	*out = (struct output) { .file = stdout, .width = WIDTH };
	if (!path || same(path, "-")) {
		bool terminal = isatty(STDOUT_FILENO) && term && !same(term, "dumb");

		out->colour = terminal && !(no_colour && *no_colour);
		out->unicode = terminal && text_locale_is_utf8;
		return;
	}
	out->path = path;
	old = lstat(path, &status) ? NULL : &status;
	if (atomic && (!old || S_ISREG(old->st_mode)))
		fd = open_temporary(out, old);
	else
		fd = open_in_place(path, old);
	if (fd < 0)
		die("cannot write %s: %s", path,
		    errno == ELOOP ? "it is another user's symbolic link" : strerror(errno));
	out->file = must(fdopen(fd, "w"));
}

static _Noreturn void cannot_write(const struct output *out)
{
	die("cannot write %s: %s", out->path ? out->path : "the output", strerror(errno));
}

/* False if nobody is reading any more, which is no error. */
bool output_flush(struct output *out)
{
	if (!fflush(out->file) && !ferror(out->file))
		return true;
	if (errno != EPIPE)
		cannot_write(out);
	clearerr(out->file);
	return false;
}

void output_close(struct output *out)
{
	output_flush(out);
	if (!out->path)
		return;
	if (fclose(out->file) || (out->temporary && rename(out->temporary, out->target)))
		cannot_write(out);
	unfinished = NULL;
	free(out->temporary);
	free(out->target);
}

const char *output_safe(const struct output *out, const char *text)
{
	return text_escape(text, out->unicode ? TEXT_UNICODE : TEXT_ASCII);
}

const char *output_paint(const struct output *out, enum colour colour, const char *text)
{
	return out->colour ? fmt("\033[%dm%s\033[0m", colour, text) : text;
}

/* Escapes @text, and wraps it under the two columns of @bullet, if there is one. */
void output_item(const struct output *out, const char *bullet, const char *text)
{
	size_t room = out->width - (*bullet ? 2 : 0);
	const char *indent = *bullet ? "  " : "";

	for (text = output_safe(out, text); *text; bullet = indent) {
		size_t len = strnlen(text, room + 1);

		if (len > room) {
			const char *space = memrchr(text, ' ', len);

			len = space && space > text ? (size_t)(space - text) : room;
			while ((text[len] & 0xc0) == 0x80)
				len--;
		}
		fprintf(out->file, "%s%.*s\n", bullet, (int)len, text);
		text += len + strspn(text + len, " ");
	}
}

void output_wrap(const struct output *out, const char *format, ...)
{
	char text[8192];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	output_item(out, "", text);
}
