# SPDX-License-Identifier: GPL-2.0
check_needs := findings knobs memory thp tiers loader lines
