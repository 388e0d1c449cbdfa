# SPDX-License-Identifier: GPL-2.0
record_needs := cgroups lines runs
