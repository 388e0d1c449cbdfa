# SPDX-License-Identifier: GPL-2.0
runs_needs := evidence knobs lines
