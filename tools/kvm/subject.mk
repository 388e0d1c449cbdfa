# SPDX-License-Identifier: GPL-2.0
kvm_needs := findings
