// SPDX-License-Identifier: GPL-2.0
/* Each allocation of set-up fails in turn. The guest's leak scan has the last word. */
#include <fcntl.h>
#include <sys/syscall.h>

#include "test.h"

#define HOOKED "/sys/kernel/tracing/enabled_functions"
#define FAIL_NTH "/proc/thread-self/fail-nth"

static void allow_injection(void)
{
	set(DEBUGFS "failslab/ignore-gfp-wait", "N");
	set(DEBUGFS "failslab/verbose", "0");
	set(DEBUGFS "fail_page_alloc/ignore-gfp-wait", "N");
	set(DEBUGFS "fail_page_alloc/min-order", "0");
	set(DEBUGFS "fail_page_alloc/verbose", "0");
}

/* The module loader's own allocations are many, and not ours to unwind. */
static void inject_only_below_init(void)
{
	static const char *const kinds[] = { "failslab", "fail_page_alloc" };
	const char *name = strstr(slurp("/proc/kallsyms"), " T do_one_initcall\n");
	unsigned long start, end;

	if (!name)
		fatal("do_one_initcall");
	start = strtoul(name - 2 * sizeof(start), NULL, 16);
	end = strtoul(strchr(name, '\n'), NULL, 16);
	for (int i = 0; i < ARRAY_SIZE(kinds); i++) {
		set(text(DEBUGFS "%s/require-start", kinds[i]), text("%#lx", start));
		set(text(DEBUGFS "%s/require-end", kinds[i]), text("%#lx", end));
	}
}

static long load(int fd, const char *probes)
{
	return syscall(SYS_finit_module, fd, probes, 0);
}

static long switch_to(int fd, const char *probes)
{
	return pwrite(fd, probes, strlen(probes), 0);
}

static long unload(void)
{
	return syscall(SYS_delete_module, "numacost", 0);
}

/* False once the call makes fewer than @nth allocations. */
static bool inject(int nth, long (*call)(int fd, const char *probes), int fd, const char *probes,
		   long *result)
{
	int control = open(FAIL_NTH, O_RDWR);
	char left[32] = "";

	if (dprintf(control, "%d", nth) < 0)
		fatal(FAIL_NTH);
	*result = call(fd, probes);
	if (pread(control, left, sizeof(left) - 1, 0) < 0 || write(control, "0", 1) < 0)
		fatal(FAIL_NTH);
	close(control);
	return !atol(left);
}

/* With STRIDE, only some allocations are failed, once one of them has shown an effect. */
static int step(int effects)
{
	const char *stride = getenv("STRIDE");

	return effects && stride && atoi(stride) > 0 ? atoi(stride) : 1;
}

static void expect_unhooked(struct __test_metadata *_metadata)
{
	ASSERT_STREQ("", slurp(HOOKED));
	ASSERT_STREQ("", slurp(DEBUGFS "kprobes/list"));
}

NC_TEST(at_load)
{
	int fd = open(getenv("NUMACOST_KO"), O_RDONLY), nth = 0, tries = 0, errors = 0;
	bool injected;
	long result;

	NEEDS(exists(FAIL_NTH), "injection");
	allow_injection();
	inject_only_below_init();
	ASSERT_EQ(0, unload());
	do {
		nth += step(errors);
		injected = inject(nth, load, fd, "probes=tasks", &result);
		tries += injected;
		errors += result != 0;
		if (!result)
			ASSERT_EQ(0, unload());
		ASSERT_FALSE(exists(DEBUGFS "numacost"));
		ASSERT_EQ(NULL, strstr(slurp("/proc/vmallocinfo"), "nc_table_alloc"));
	} while (injected);
	ksft_print_msg("%d allocations, %d errors\n", tries, errors);
	EXPECT_GT(errors, 0);
	ASSERT_EQ(0, load(fd, ""));
}

/* A group at a time, as each try attaches all of its probes. */
NC_TEST(when_switching_on)
{
	static const char *const groups[] = { "faults", "hints", "scanner" };
	int fd = open(PARAM "probes", O_WRONLY);

	NEEDS(exists(FAIL_NTH), "injection");
	allow_injection();
	set(PARAM "probes", "none");
	for (int i = 0; i < ARRAY_SIZE(groups); i++) {
		int nth = 0, tries = 0, degraded = 0;
		bool injected;
		long result;

		do {
			nth += step(degraded);
			injected = inject(nth, switch_to, fd, groups[i], &result);
			tries += injected;
			degraded += !!strstr(slurp(DEBUGFS "numacost/health"), "error");
			/* An empty filter would hook every function. */
			ASSERT_LT(strlen(slurp(HOOKED)), 8192);
			touch(map_pages(1, false));
			ASSERT_LT(0, switch_to(fd, "none"));
			expect_unhooked(_metadata);
		} while (injected);
		ksft_print_msg("%s: %d allocations, %d left a probe unavailable\n", groups[i],
			       tries, degraded);
		EXPECT_GT(degraded, 0);
	}
}

static long open_scope(int unused, const char *path)
{
	return open(path, O_RDONLY);
}

static int count_tables(void)
{
	const char *at = slurp("/proc/vmallocinfo");
	int count = 0;

	for (; (at = strstr(at, "nc_table_alloc")); at++)
		count++;
	return count;
}

NC_TEST(when_opening_a_scope)
{
	int nth = 0, errors = 0, tables = count_tables();
	bool injected;
	long fd;

	NEEDS(exists(FAIL_NTH), "injection");
	allow_injection();
	do {
		nth += step(errors);
		injected = inject(nth, open_scope, 0, DEBUGFS "numacost/scope", &fd);
		errors += fd < 0;
		if (fd >= 0) {
			ASSERT_GT(count_tables(), tables);
			close(fd);
		}
		ASSERT_EQ(tables, count_tables());
	} while (injected);
	ksft_print_msg("%d allocations, %d errors\n", nth, errors);
	EXPECT_GT(errors, 0);
	EXPECT_GE(fd, 0);
}

TEST_HARNESS_MAIN
