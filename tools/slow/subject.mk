# SPDX-License-Identifier: GPL-2.0
slow_needs := sites
