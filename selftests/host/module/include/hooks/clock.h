/* SPDX-License-Identifier: GPL-2.0 */
/* The tests give all times in nanoseconds. */
#ifndef NC_HOST_CLOCK_H
#define NC_HOST_CLOCK_H

#define nc_cycles_to_ns(cycles) (cycles)

#endif
