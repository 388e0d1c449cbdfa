/* SPDX-License-Identifier: GPL-2.0 */
/* A report for other programs to show. */
#ifndef NC_EXPORT_EXPORT_H
#define NC_EXPORT_EXPORT_H

#include "core/render/sections.h"

render_fn render_html, render_prometheus;

#endif
