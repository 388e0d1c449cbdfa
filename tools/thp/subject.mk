# SPDX-License-Identifier: GPL-2.0
thp_needs := findings
