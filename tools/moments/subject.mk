# SPDX-License-Identifier: GPL-2.0
moments_needs := cgroups
