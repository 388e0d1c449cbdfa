// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's entry. FUZZ_PARSER names the parser; what parses is also rendered. */
#include <sys/mman.h>
#include <unistd.h>

#include "check/check.h"
#include "nodes/nodes.h"
#include "record/record.h"
#include "compare/ab.h"
#include "libfuzzer.h"
#include "core/model/snapshot.h"
#include "core/render/json.h"
#include "sites/sites.h"
#include "export/export.h"

static const char *input;
static size_t input_size;

static int input_fd(void)
{
	int fd = memfd_create("input", 0);

	if (write(fd, input, input_size) != (ssize_t)input_size || lseek(fd, 0, SEEK_SET))
		abort();
	return fd;
}

static struct lines *open_input(void)
{
	return lines_from_fd(input_fd(), "input");
}

static void render(const struct report *report)
{
	static struct output out = { .width = WIDTH, .unicode = true, .max_payers = 10 };

	if (!out.file)
		out.file = must(fopen("/dev/null", "w"));
	render_text(&out, report);
	render_json(&out, report);
	render_html(&out, report);
	if (has(&report->summary, FIGURE_SITES))
		render_folded(&out, report);
	render_prometheus(&out, report);
}

static void fuzz_debugfs(struct lines *lines)
{
	struct snapshot empty = {}, snapshot = {}, window = {};
	struct error *error __free =
		rows_read_debugfs(fmemopen((void *)input, input_size, "r"), "input", &snapshot);

	if (!error) {
		struct report *report;

		snapshot_window(&window, &empty, &snapshot);
		report = report_of(&window, &(struct selection) {});
		render(report);
		report_free(report);
	}
	snapshot_free(&snapshot);
	snapshot_free(&window);
}

/* A first line of "#FROM|TO", which a recording takes for a comment, selects a part. */
static struct range range_in(void)
{
	struct phrase first = {};
	char *rest = (char *)memcpy(first.s, input, MIN(input_size, 80)) + 1;
	char *from = strsep(&rest, "|"), *to = strsep(&rest, "\n");
	struct range range = {};

	if (*first.s == '#' && to)
		free(range_parse(&range, *from ? from : NULL, *to ? to : NULL));
	return range;
}

static void fuzz_recording(struct lines *lines)
{
	struct report *report = report_new(&(struct selection) { .by_cgroup = input_size % 2 });
	struct recording recording __cleanup(recording_free) = {};
	struct range range = range_in();

	if (recording_open(&recording, lines) && recording_read(&recording, &range, report))
		render(report);
	report_free(report);
}

/* Writes the frame that @from has read. */
static void copy_frame(struct frame *to, const struct frame *from, FILE *out)
{
	to->symbols = from->symbols;
	to->raw = from->raw;
	to->raw_bits_done = 8 * from->raw.size;
	frame_write(to, out);
	to->symbols = (struct bytes) {};
	to->raw = (struct bytes) {};
}

/* A small recording is changed inside its frames, as no other change gets past their checks. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
	struct recording from __cleanup(recording_free) = {};
	struct recorder to __cleanup(recorder_free) = {};
	struct frame *frame = &from.store.frame;
	struct lines *lines;
	size_t written;
	char *bytes;
	FILE *out;

	if (!same(getenv("FUZZ_PARSER"), "small"))
		return LLVMFuzzerMutate(data, size, max_size);
	input = (const char *)data;
	input_size = size;
	lines = open_input();
	out = must(open_memstream(&bytes, &written));
	recorder_begin(&to, out, RECORDING_SMALL);
	recording_open(&from, lines);
	while (from.version == RECORDING_SMALL && frame_read(frame, lines)) {
		struct bytes *part = rand_r(&seed) % 4 ? &frame->symbols : &frame->raw;

		if (part->size && rand_r(&seed) % 2)
			part->size = LLVMFuzzerMutate(part->data, part->size, part->size + 8);
		copy_frame(&to.store.frame, frame, out);
	}
	fclose(out);
	lines_close(lines);
	size = MIN(written, max_size);
	memcpy(data, bytes, size);
	free(bytes);
	return size;
}

/* The file is laid over itself, with and without --arch. */
static void fuzz_config(struct lines *lines)
{
	static const char *const wanted[] = { NULL, "arm64", "arm64-generic-64k" };

	for_each_in(arch, wanted) {
		struct kconfig_stack stack = { *arch };

		for (int layer = 0; layer < 2; layer++) {
			struct lines *again = open_input();
			struct findings findings = {};

			if (!kconfig_read(again, &stack) && !*again->error)
				abort();
			lines_close(again);
			module_support(&stack.config);
			kconfig_names(kconfig_unstated(&stack.config, true));
			kconfig_names(kconfig_defaulted(&stack.config));
			kconfig_judge(&findings, &stack.config);
			kconfig_compare(&findings, &stack.unpatched, &stack.config);
		}
	}
}

static void fuzz_scores(struct lines *lines)
{
	struct scores scores = {}, metrics = {};
	struct lines *again = open_input();
	static struct metrics chosen;

	if (!chosen.count &&
	    (metrics_add(&chosen, "rate=([0-9.,]*) GB") || metrics_add(&chosen, "n=([0-9]+)")))
		abort();
	scores_read(lines, &(struct metrics) {}, &scores);
	scores_read(again, &chosen, &metrics);
	lines_close(again);
	free(scores.items);
	free(metrics.items);
}

/* It is used on a machine that has the same nodes. */
static void fuzz_nodes(struct lines *lines)
{
	struct snapshot costs = {}, window = {};
	int fd = input_fd();

	free(node_costs_load(phrase("/proc/self/fd/%d", fd).s, &costs));
	close(fd);
	snapshot_add_table(&window, &costs, TABLE_node);
	free(node_costs_attach(&costs, &window));
	snapshot_free(&costs);
	snapshot_free(&window);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct {
		const char *name;
		void (*run)(struct lines *lines);
	} parsers[] = {
		{ "debugfs", fuzz_debugfs }, { "recording", fuzz_recording }, { "small", fuzz_recording },
		{ "config", fuzz_config }, { "scores", fuzz_scores }, { "nodes", fuzz_nodes },
	};
	static void (*run)(struct lines *lines);
	const char *name = getenv("FUZZ_PARSER");
	struct lines *lines;

	if (!run)
		text_init();
	for (size_t i = 0; name && i < ARRAY_SIZE(parsers); i++)
		if (same(name, parsers[i].name))
			run = parsers[i].run;
	if (!run)
		abort();
	input = (const char *)data;
	input_size = size;
	lines = open_input();
	run(lines);
	lines_close(lines);
	return 0;
}
