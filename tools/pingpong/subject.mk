# SPDX-License-Identifier: GPL-2.0
pingpong_needs := findings tiers
