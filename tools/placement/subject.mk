# SPDX-License-Identifier: GPL-2.0
placement_needs := cgroups findings
