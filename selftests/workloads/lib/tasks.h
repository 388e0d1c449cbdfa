/* SPDX-License-Identifier: GPL-2.0 */
/* Threads and processes, and where they may run. */
#ifndef NC_LIB_TASKS_H
#define NC_LIB_TASKS_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/types.h>

void run_on(int node);
void confine(pid_t pid, int cpu, int other_cpu);
long sleeps(void);

void *stay_idle(void *unused);
pthread_t start_thread(void *(*run)(void *), void *data);
void run_in_thread(void *(*run)(void *), void *data);
void add_idle_thread(void);
void add_idle_crowd(long count);
void add_mmap_writer(int node);
int mmap_writes(void);

pid_t start_child(const char *name, void *(*step)(void *));
void end_child(pid_t pid);
bool child_succeeded(pid_t pid);
void churn_processes(long count, bool migrate);

#endif
