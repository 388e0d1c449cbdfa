/* SPDX-License-Identifier: GPL-2.0 */
/* The machine under test: its nodes, its clocks and its settings. */
#ifndef NC_LIB_MACHINE_H
#define NC_LIB_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

#define DEBUGFS "/sys/kernel/debug/"
#define BALANCING "/proc/sys/kernel/numa_balancing"
#define THP "/sys/kernel/mm/transparent_hugepage/"
#define PARAM "/sys/module/numacost/parameters/"
#define MS 1000000LL
#define MIB (1L << 20)
#define MAX_NODES 4
/* How long the kernel may take to do its part, on an overloaded emulator. */
#define PATIENCE_NS (120000 * MS)

/* The first nodes that have both CPUs and memory. */
extern int nodes[MAX_NODES], nr_nodes;
extern long page_size, thp_size;

_Noreturn void fatal(const char *what);
_Noreturn void give_up(const char *format, ...) __attribute__((__format__(printf, 1, 2)));
const char *text(const char *format, ...) __attribute__((__format__(printf, 1, 2)));
long long now_ns(void);
void sleep_ms(long ms);
void spin_ms(long ms);
void spin_ticks(long ms);
bool exists(const char *path);
bool kernel_has(const char *option);
const char *slurp(const char *path);
bool poke(const char *path, const char *value);

/* Settings are put back by restore_settings(), at exit, and on a fatal signal. */
void set(const char *path, const char *value);
void set_with_undo(const char *path, const char *value, const char *old);
void set_fast_scans(void);
void restore_settings(void);

#endif
