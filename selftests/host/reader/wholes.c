// SPDX-License-Identifier: GPL-2.0
/* No part exceeds its whole, in any form of a report on a random recording. */
#include "test.h"

#include "core/render/json.h"
#include "export/export.h"
#include "record/record.h"
#include "wholes/wholes.h"

#define RECORDINGS 150

static int trial, excesses;
/* The names of the parts that were compared. */
static char *compared;

bool was_compared(const char *name)
{
	return compared && list_has(compared, name);
}

void compare(const char *form, const char *name, double part, double whole)
{
	if (isnan(part) || isnan(whole))
		return;
	if (!was_compared(name))
		append(&compared, ",", "%s", name);
	if (part > whole * (1 + 1e-9) && excesses++ < 20)
		ksft_print_msg("recording %d, %s: %s has %g of %g\n", trial, form, name, part, whole);
}

static void render_like_top(const struct output *out, const struct report *report)
{
	render_summary(out, report);
	render_section(out, report, render_top);
}

static const struct output like = { .width = WIDTH };

static const struct {
	const char *name;
	render_fn *render;
} forms[] = {
	{ "full", render_text }, { "brief", render_brief }, { "top", render_like_top },
	{ "HTML", render_html },
};

static void check_report(const struct report *report)
{
	char *json __free = CAPTURE(&like, render_json, report);
	char *metrics __free = CAPTURE(&like, render_prometheus, report);

	check_json(json);
	check_metrics(metrics);
	for_each_in(form, forms) {
		char *text __free = CAPTURE(&like, form->render, report);

		check_text(form->name, text);
	}
}

TEST(no_part_exceeds_its_whole)
{
	text_init();
	seed_random();
	for (trial = 0; trial < RECORDINGS; trial++) {
		struct report *report = report_new(&(struct selection) { .by_cgroup = !(lrand48() % 5) });
		struct phrase path = random_recording();

		die_on(recording_load(path.s, &(struct range) {}, report));
		check_report(report);
		check_diff(path.s);
		report_free(report);
	}
	EXPECT_EQ(0, excesses);
	EXPECT_EQ(NULL, unused_text_rule())
		TH_LOG("no text had %s", unused_text_rule());
}

TEST_HARNESS_MAIN
