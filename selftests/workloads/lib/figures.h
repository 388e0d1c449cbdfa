/* SPDX-License-Identifier: GPL-2.0 */
/* A workload's own account of what it did, as an answer that owes nothing to the module. */
#ifndef NC_LIB_FIGURES_H
#define NC_LIB_FIGURES_H

struct clocks {
	long long wall_ns, cpu_ns, queued_ns;
	long sleeps;
};

long count_sleeps(void);
struct clocks clocks_now(void);
void open_pressure_account(void);

void begin_figures(void);
void write_figure(const char *name, long long value);
void write_clocks(struct clocks start);

#endif
