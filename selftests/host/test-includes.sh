#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Includes run one way. A .c file and the header of its name count as one unit.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/../harness/tap.sh"

top=$(realpath "$(dirname "$0")/../..")

# includes DIRECTORY: a line "unit unit" for each of its own includes.
includes() (
	local file name

	cd "$1" || exit
	grep -rE --include='*.[ch]' '^#\s*include\s*"' . | sed -E 's/:[^"]*"([^"]*)".*/ \1/' |
		while read -r file name; do
			# As the compiler does, look beside the file first.
			[[ ! -e ${file%/*}/$name ]] || name=${file%/*}/$name
			realpath -ms --relative-to=. "${file%.?}" "${name%.h}" | paste -s -d ' '
		done
)

# one_way DIRECTORY: tsort names the units of any circle.
one_way() {
	includes "$1" >edges
	[[ -s edges ]] || fail "no includes in $1"
	tsort edges >order
}

test_reader_has_no_circle() {
	one_way "$top/tools"
}

# keeps_to_needs TOOLS FOLDER [UNITS]: they include only the core, and what FOLDER declares.
keeps_to_needs() {
	local allowed

	allowed=$(env -u MAKEFLAGS make -s -C "$1" SUBJECTS="$2" print-subjects | tr ' ' '|')
	includes "$1" >edges
	grep -q "^$2/" edges || fail "no includes in $2"
	! grep -E "^($2/${3:+|$3 })" edges | grep -vE " (\.\./module|core|$allowed)/"
}

test_the_core_includes_no_subject() {
	keeps_to_needs "$top/tools" core main
}

test_a_subject_includes_only_what_it_declares() {
	local folder

	for folder in "$top"/tools/*/; do
		[[ $folder == */dist/ ]] || keeps_to_needs "$top/tools" "$(basename "$folder")"
	done
}

test_control_an_undeclared_include_is_found() {
	mkdir tools
	(cd "$top/tools" && cp --parents -t "$OLDPWD/tools" Makefile ./*/*.{c,h,mk} core/*/*.[ch])
	exits 0 keeps_to_needs tools core
	exits 0 keeps_to_needs tools kvm
	echo '#include "tiers/tiers.h"' | tee -a tools/core/model/report.c >>tools/kvm/subject.c
	exits 1 keeps_to_needs tools core
	says out 'core/model/report tiers/tiers'
	exits 1 keeps_to_needs tools kvm
}

test_module_has_no_circle() {
	local file

	cp -r "$top/module" .
	# The core includes each subject.h through its list, and the subject's code uses the core.
	for file in module/*/subject.c; do
		mv "$file" "${file%/*}/code.c"
	done
	one_way module
}

test_control_a_circle_is_found() {
	mkdir -p tree/low tree/high
	touch tree/low/a.h tree/low/b.h tree/high/c.h
	echo '#include "low/a.h"' >tree/low/a.c
	echo '#include "a.h"' >tree/low/b.h
	echo '#include "low/b.h"' >tree/high/c.c
	exits 0 one_way tree
	echo '#include "../high/c.h"' >>tree/low/a.c
	exits 1 one_way tree
	says err 'loop.* low/a'
}

run_tests
