# SPDX-License-Identifier: GPL-2.0
scanner_needs := findings
