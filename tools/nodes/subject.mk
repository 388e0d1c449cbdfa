# SPDX-License-Identifier: GPL-2.0
nodes_needs := cgroups lines
nodes_ldlibs := -pthread
