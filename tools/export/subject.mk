# SPDX-License-Identifier: GPL-2.0
export_needs := findings knobs tiers timeline
