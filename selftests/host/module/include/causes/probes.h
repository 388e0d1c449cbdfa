/* SPDX-License-Identifier: GPL-2.0 */
/* The test names the kernel's functions, and hears when a CPU waits for another. */
#ifndef NC_HOST_PROBES_H
#define NC_HOST_PROBES_H

#include <linux/mm.h>

#define NC_NAME_LEN 48

void nc_name_function(char *name, unsigned long address);
bool nc_name_has(const char *function, const char *names);
void cpu_relax(void);

#endif
