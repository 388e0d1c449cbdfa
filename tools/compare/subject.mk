# SPDX-License-Identifier: GPL-2.0
compare_needs := record runs nodes knobs timeline findings fates phases sites thp loader lines evidence
