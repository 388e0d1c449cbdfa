# SPDX-License-Identifier: GPL-2.0
memory_needs := uses
