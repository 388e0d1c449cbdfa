# SPDX-License-Identifier: GPL-2.0
tiers_needs := findings
