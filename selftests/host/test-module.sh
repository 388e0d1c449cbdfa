#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The shape of the module: its core knows the subjects from one list, and each layer only those below.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/harness/calls.sh
. "$(dirname "$0")/../harness/calls.sh"

top=$(realpath "$(dirname "$0")/../..")

#	a file		what it may include
rules='
	compat/		compat/
	hooks/		compat/|hooks/|core/base.h
	core/params	compat/|hooks/|core/
	core/stats/	compat/|core/[a-z]+.h|core/stats/|subjects.h
	core/events/	compat/|core/[a-z]+.h|core/(stats|events)/|subjects.h
	core/probes/	compat/|hooks/|core/[a-z]+.h|core/(stats|events|probes)/|subjects.h
	core/debugfs/	compat/|hooks/|core/|subjects.h|version.h
	core/		compat/|core/[a-z]+.h
	subjects.h	[a-z]+/subject.h
	main.c		hooks/|core/|subjects.h|version.h
'

# strays MODULE: the includes that no rule allows. A subject may use itself, the core and what it needs.
strays() (
	cd "$1" && grep -rE --include='*.[ch]' '^#include "' . | sed -E 's|^\./||; s/:[^"]*"([^"]*)".*/ \1/' |
		awk -v rules="$rules" -v kbuild="$top/Kbuild" 'BEGIN {
			n = split(rules, rule)
			while ((getline <kbuild) > 0)
				for (i = 3; $1 ~ /^nc-needs-/ && i <= NF; i++)
					needs[substr($1, 10) "/"] = needs[substr($1, 10) "/"] "|" $i "/"
		}
		{
			folder = substr($1, 1, index($1, "/"))
			allowed = "compat/|hooks/|core/|subjects.h|" folder needs[folder]
			for (i = n - 1; i > 0; i -= 2)
				if (index($1, rule[i]) == 1)
					allowed = rule[i + 1]
			if ($2 !~ "^(" allowed ")")
				print
		}'
)

test_each_part_includes_only_what_is_below_it() {
	equal '' "$(strays "$top/module")"
}

test_control_includes_that_run_the_wrong_way_are_found() {
	cp -r "$top/module" .
	echo '#include "fates/set.h"' | tee -a module/core/stats/emit.c >>module/kvm/vms.c
	echo '#include "core/probes/probe.h"' >>module/core/events/fault.c
	equal 'core/events/fault.c core/stats/emit.c kvm/vms.c' "$(strays module | cut -d' ' -f1 | sort | xargs)"
}

test_every_folder_beside_the_core_is_on_the_list() {
	equal "$(cd "$top/module" && printf '%s\n' */ | tr -d / | grep -vxE 'compat|core|hooks')" \
		"$(sed -n 's/^#ifdef NC_WITH_//p' "$top/module/subjects.h")"
}

test_an_unknown_subject_is_an_error() {
	exits 0 make -C "$top" help SUBJECTS='fates record'
	exits 2 make -C "$top" help SUBJECTS='fates nope'
	says err "no subject 'nope'.* fates .* record "
}

# object PATH FUNCTION [CALLEE]
object() {
	echo "void ${3:-$2}(void); void $2(void) { ${3:+$3();} }" | gcc -xc -c -o "$1" -
}

# "make lint" applies this to the module's own objects.
test_control_calls_that_run_the_wrong_way_are_found() {
	mkdir core fates
	echo '	.init = listed,' >fates/subject.h
	object core/low.o low
	object core/high.o high listed
	object fates/subject.o listed low
	object fates/set.o private high
	exits 0 calls_run_one_way core/*.o fates/*.o
	object core/low.o low private
	exits 1 calls_run_one_way core/*.o fates/*.o
	says err 'core/low.o calls private'
	object core/low.o low high
	object core/high.o high low
	exits 1 calls_run_one_way core/*.o fates/*.o
	says err loop
}

run_tests
