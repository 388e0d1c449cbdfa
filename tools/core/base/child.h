/* SPDX-License-Identifier: GPL-2.0 */
/* Runs commands and waits, such that no signal can end the reader before it has tidied up. */
#ifndef NC_BASE_CHILD_H
#define NC_BASE_CHILD_H

#include "core/base/util.h"

#define FOREVER (~0ULL)

/* The first signal that asked the reader to stop, or 0. */
extern int stop_signal;
/* Those that signals_defer() has blocked. */
extern sigset_t deferred_signals;

struct child {
	pid_t pid;
	bool own_group;
	int status;	/* as a shell gives it */
};

void hide_from_balancer(void);
void hide_from_khugepaged(void);
void signals_defer(void);
bool sleep_until(u64 deadline_ns);
u64 next_tick(u64 *tick_ns, u64 interval_ns);
bool child_start(struct child *child, char *const *argv, int out, int errors, bool detached);
bool child_wait(struct child *child, u64 deadline_ns);

#endif
