# SPDX-License-Identifier: GPL-2.0
uses_needs := sites
