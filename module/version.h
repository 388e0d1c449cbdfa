/* SPDX-License-Identifier: GPL-2.0 */
/* The one version of the module, the reader and the packages. */
#ifndef NC_VERSION_H
#define NC_VERSION_H

#define NC_VERSION "2.0.0"

/* Raised only if a debugfs line changes its meaning; additions leave it alone. */
#define NC_FORMAT 1

#endif
