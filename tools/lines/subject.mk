# SPDX-License-Identifier: GPL-2.0
lines_libraries := zlib:zlib1g-dev:zlib-devel
