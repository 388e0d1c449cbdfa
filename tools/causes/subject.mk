# SPDX-License-Identifier: GPL-2.0
causes_needs := findings memory sites thp
