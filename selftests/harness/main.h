/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The main() of a test program that needs the module. To the kernel's harness it adds
 * guard.sh, which loads the module, and the exit status 4 when every test was skipped.
 */
#ifndef NC_LIB_MAIN_H
#define NC_LIB_MAIN_H

#include <kselftest_harness.h>
#include <libgen.h>
#include <limits.h>

static pid_t harness_pid;

static void exit_if_all_skipped(int status, void *unused)
{
	if (getpid() != harness_pid || status != KSFT_PASS || ksft_cnt.ksft_xskip != ksft_plan)
		return;
	fflush(NULL);
	_exit(KSFT_SKIP);
}

/* The harness ends in exit(). The handler that is registered first runs after all others. */
static void __attribute__((__constructor__(101))) watch_exit(void)
{
	harness_pid = getpid();
	on_exit(exit_if_all_skipped, NULL);
}

/* Starts this program again, under the guard.sh beside it. */
static int exec_guard(int argc, char **argv)
{
	char self[PATH_MAX], folder[PATH_MAX], guard[PATH_MAX + sizeof("/guard.sh")];
	char *args[argc + 2];

	if (!realpath("/proc/self/exe", self))
		ksft_exit_fail_perror("/proc/self/exe");
	snprintf(folder, sizeof(folder), "%s", self);
	snprintf(guard, sizeof(guard), "%s/guard.sh", dirname(folder));
	args[0] = guard;
	args[1] = self;
	memcpy(args + 2, argv + 1, argc * sizeof(*argv));
	execv(guard, args);
	ksft_print_header();
	ksft_exit_fail_perror(guard);
	return KSFT_FAIL;
}

static int guarded_main(int argc, char **argv)
{
	/* -l and -h need no module. */
	int status = test_harness_argv_check(argc, argv);

	if (status != KSFT_PASS)
		return status;
	if (!getenv("NUMACOST_GUARDED"))
		return exec_guard(argc, argv);
	optind = 1;
	return test_harness_run(argc, argv);
}

#undef TEST_HARNESS_MAIN
#define TEST_HARNESS_MAIN			\
	int main(int argc, char **argv)		\
	{					\
		return guarded_main(argc, argv);	\
	}

#endif
