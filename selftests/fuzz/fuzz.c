// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's entry. FUZZ_PARSER names the parser; what parses is also rendered. */
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "collect/kconfig.h"
#include "collect/recording.h"
#include "collect/scores.h"
#include "render/render.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void render(const struct report *report)
{
	static struct output out = { .width = WIDTH, .unicode = true, .max_payers = 10 };

	if (!out.file)
		out.file = must(fopen("/dev/null", "w"));
	render_text(&out, report);
	render_json(&out, report);
	render_html(&out, report);
	render_prometheus(&out, report);
}

static void fuzz_debugfs(struct lines *lines)
{
	struct snapshot empty = {}, snapshot = {}, window = {};

	if (rows_read_debugfs(lines, &snapshot)) {
		struct report *report;

		snapshot_window(&window, &empty, &snapshot);
		report = report_of(&window, &(struct selection) {});
		render(report);
		report_free(report);
	}
	snapshot_free(&snapshot);
	snapshot_free(&window);
}

static void fuzz_recording(struct lines *lines)
{
	struct report *report = report_new(&(struct selection) {});

	if (recording_read(lines, report))
		render(report);
	report_free(report);
}

static void fuzz_config(struct lines *lines)
{
	struct kconfig config;

	if (!kconfig_read(lines, &config) && !*lines->error)
		abort();
}

static void fuzz_scores(struct lines *lines)
{
	struct scores scores = {};

	scores_read(lines, NULL, &scores);
	free(scores.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct {
		const char *name;
		void (*run)(struct lines *lines);
	} parsers[] = {
		{ "debugfs", fuzz_debugfs }, { "recording", fuzz_recording },
		{ "config", fuzz_config }, { "scores", fuzz_scores },
	};
	static void (*run)(struct lines *lines);
	const char *name = getenv("FUZZ_PARSER");
	int fd = memfd_create("input", 0);
	struct lines *lines;

	if (!run)
		text_init();
	for (size_t i = 0; name && i < ARRAY_SIZE(parsers); i++)
		if (same(name, parsers[i].name))
			run = parsers[i].run;
	if (!run || write(fd, data, size) != (ssize_t)size || lseek(fd, 0, SEEK_SET))
		abort();
	lines = lines_from_fd(fd, "input");
	run(lines);
	lines_close(lines);
	return 0;
}
