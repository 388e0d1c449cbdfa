# SPDX-License-Identifier: GPL-2.0
timeline_needs := evidence
