# SPDX-License-Identifier: GPL-2.0
scope_needs := cgroups
