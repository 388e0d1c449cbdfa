# SPDX-License-Identifier: GPL-2.0
findings_needs := cgroups
