/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's harness, for tests that run on the host. It would give each 30 s by the
 * clock, but these yield to guests and compilers, and may get a tenth of a core. So the
 * 30 s are CPU time, and the clock only ends a test that hangs, as it does in a guest.
 */
#ifndef NC_LIB_HOST_H
#define NC_LIB_HOST_H

#include <kselftest_harness.h>
#include <sys/resource.h>

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 1200

#ifndef TEST_CPU_SECONDS
#define TEST_CPU_SECONDS 30
#endif

/* Each test is a child, which inherits the limit and starts from 0. */
static void __attribute__((__constructor__)) limit_cpu_time(void)
{
	/* SIGXCPU comes first, and tells the cause. */
	if (setrlimit(RLIMIT_CPU, &(struct rlimit) { TEST_CPU_SECONDS, TEST_CPU_SECONDS + 1 }))
		ksft_exit_fail_perror("setrlimit");
}

#endif
