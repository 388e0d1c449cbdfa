# SPDX-License-Identifier: GPL-2.0
fates_needs := nodes
