# SPDX-License-Identifier: GPL-2.0
compare_needs := record nodes knobs timeline findings fates thp loader lines evidence
