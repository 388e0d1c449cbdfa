# SPDX-License-Identifier: GPL-2.0
loader_opens := libkmod:libkmod-dev:kmod-devel
loader_ldlibs := -ldl
