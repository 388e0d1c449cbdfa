/* SPDX-License-Identifier: GPL-2.0 */
/* The sinks, which keep what finished records say. nc_emit() feeds them all. */
#ifndef NC_SINKS_SINKS_H
#define NC_SINKS_SINKS_H

int nc_sinks_init(void);
void nc_sinks_exit(void);

#endif
