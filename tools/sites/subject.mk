# SPDX-License-Identifier: GPL-2.0
sites_needs := findings
sites_libraries := libelf:libelf-dev:elfutils-libelf-devel
# libiberty, which makes C++'s and Rust's names readable, has no file for pkg-config.
sites_ldlibs := -liberty
sites_missing = $(if $(filter /%,$(shell $(CC) -print-file-name=libiberty.a)),,\
	iberty:libiberty-dev:binutils-devel)
