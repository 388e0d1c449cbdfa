# SPDX-License-Identifier: GPL-2.0
loader_ldlibs := -pthread
