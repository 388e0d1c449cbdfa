# SPDX-License-Identifier: GPL-2.0
export_needs := findings knobs sites tiers timeline uses
