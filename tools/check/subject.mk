# SPDX-License-Identifier: GPL-2.0
check_needs := findings knobs thp tiers loader lines
