/* SPDX-License-Identifier: GPL-2.0 */
/* The sections of --placement. */
#ifndef NC_PLACEMENT_TEXT_H
#define NC_PLACEMENT_TEXT_H

#include "core/render/sections.h"

render_fn render_left_out, render_placement, render_placement_briefly;

#endif
