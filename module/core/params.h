/* SPDX-License-Identifier: GPL-2.0 */
/* How the core and the subjects define a parameter that is a number within a range. */
#ifndef NC_CORE_PARAMS_H
#define NC_CORE_PARAMS_H

#include <linux/moduleparam.h>

struct nc_range {
	unsigned int *value;
	unsigned int min, max;
	void (*changed)(void);
};

extern const struct kernel_param_ops nc_range_ops;

/* The value is in nc_<name>. A last argument is a function to call when that has changed. */
#define NC_RANGE_PARAM(name, min, max, mode, help, ...)					\
	static struct nc_range nc_range_##name = { &nc_##name, min, max, __VA_ARGS__ };	\
	module_param_cb(name, &nc_range_ops, &nc_range_##name, mode);			\
	MODULE_PARM_DESC(name, help)

#endif
