/* SPDX-License-Identifier: GPL-2.0 */
/* A thread's own account of its time, as an answer that owes nothing to the module. */
#ifndef NC_LIB_CLOCKS_H
#define NC_LIB_CLOCKS_H

struct clocks {
	long long wall_ns, cpu_ns, queued_ns;
};

struct clocks clocks_now(void);
void tell(const char *name, long long value);
void tell_clocks(struct clocks start);

#endif
