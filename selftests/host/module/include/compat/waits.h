/* SPDX-License-Identifier: GPL-2.0 */
/* The test gives the stack of a thread that goes to sleep. */
#ifndef NC_HOST_WAITS_H
#define NC_HOST_WAITS_H

unsigned int stack_trace_save(unsigned long *store, unsigned int size, unsigned int skip);

#endif
