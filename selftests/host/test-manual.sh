#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Flags, help, completion and manual stay in step.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"

top=$(realpath "$(dirname "$0")/../..")

commands() {
	numacost --help | sed -En '/^Commands/,/^$/s/^  ([a-z]+) .*/\1/p'
}

flags_of() {
	numacost "$1" --help | sed -En 's/^  (-.,|   ) (--[a-z-]+).*/\2/p'
}

test_man_page_lists_each_flag_for_its_commands() {
	local command flag

	for command in $(commands); do
		for flag in $(flags_of "$command"); do
			echo "$flag $command"
		done
		grep -q "^\.B numacost $command" "$top/docs/numacost.8"
	done | sort >help
	# An option's entry ends with the commands that take it, in brackets.
	sed 's/\\-/-/g' "$top/docs/numacost.8" | awk -v all="$(commands)" '
		/^\.SH/ { inside = /OPTIONS/ }
		inside && /^\.B/ && match($0, /--[a-z-]+/) { flag = substr($0, RSTART, RLENGTH) }
		inside && /^\[/ { gsub(/[][,]/, ""); $0 = $0 == "all" ? all : $0; for (i = 1; i <= NF; i++) print flag, $i }
	' | sort >man
	diff help man
	[[ -s help ]]
	MANWIDTH=80 man --warnings -l "$top/docs/numacost.8" >page 2>warnings
	equal "" "$(<warnings)"
	says page 'FIELDS.*OVERHEAD.*EXAMPLES'
}

test_help_has_examples_and_fits() {
	local command

	for command in $(commands); do
		exits 0 numacost "$command" --help
		says out "Examples: numacost $command"
		fits out
	done
	equal "numacost $(sed -n 's/.*NC_VERSION "\(.*\)"/\1/p' "$top/module/version.h")" "$(numacost --version)"
}

test_bad_usage_is_named() {
	refuses "no command 'shwo'" numacost shwo
	refuses 'report has no option --runs' numacost report --runs 3 file
	refuses '--pid needs a value' numacost show --pid
	refuses "INTERVAL is a number.*'0,5'" numacost show 0,5
	refuses 'one output format' numacost report --json --html file
	refuses 'usage: numacost run' numacost run
	refuses "not 'x.x1b'" numacost top --sort $'x\e'
}

complete_line() {
	COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
	_numacost numacost
	echo "${COMPREPLY[*]}"
}

test_completion() {
	# shellcheck source=tools/dist/completion.bash
	. "$top/tools/dist/completion.bash"
	equal 'record report' "$(complete_line numacost re)"
	equal '--markdown --metric' "$(complete_line numacost ab --m)"
	equal --small "$(complete_line numacost record --s)"
	equal cgroup "$(complete_line numacost top --by c)"
}

# unexplained REFERENCE: those words of ./words that no table's row gives a meaning.
unexplained() {
	awk -F'|' '/^\|/ && $(NF - 1) ~ /[a-z]/' "$1" | grep -Eo '`[a-z0-9_-]+`' | tr -d '`' |
		sort -u | comm -13 - <(sort -u words)
}

test_reference_explains_every_line_field_and_key() {
	local data=$top/selftests/host/data

	numacost record --input "$data/sites.rec" -o sites.rec
	numacost record --input "$data/uses.rec" -o uses.rec
	cat sites.rec uses.rec "$data"/root$debugfs/* "$data"/{causes,worth,servers,run,odd/{dated,gaps}}.rec | grep -Ev '^(#|numacost format)' |
		grep -Eo '^[a-z_]+ | [a-z_]+=' | tr -d ' =' >words
	exits '0|1' numacost report --json "$data/version-1.rec"
	{
		numacost report --json "$data/causes.rec" || (($? == 1))
		numacost report --json "$data/worth.rec" || (($? == 1))
		numacost report --json "$data/servers.rec" || (($? == 1))
		numacost report --json sites.rec || (($? == 1))
		numacost report --json uses.rec || (($? == 1))
		cat "$data/nodes.json"
		numacost report --json "$data/run.rec" || (($? == 1))
		numacost diff --json --fail-if 'moved>1%' "$data"/version-1.rec{,} || (($? == 125))
		numacost check --json --config "$data/stock.config"
	} >>out
	jq -r 'del(.format) | .. | objects | keys[]' out >>words
	sed -Ei 's/^part[0-9]+$/part0/' words
	equal "" "$(unexplained "$top/docs/reference.md")"
	grep -v '`unplaced_pages`' "$top/docs/reference.md" >less
	equal unplaced_pages "$(unexplained less)"
}

anchors_of() {
	sed -En 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

# broken_links PAGE...: the links that lead to no file, or to no heading in it.
broken_links() {
	local page file anchor

	for page; do
		grep -Eo '\]\([^):]+\)' "$page" | tr -d ']()' | while IFS='#' read -r file anchor; do
			file=$(dirname "$page")/${file:-${page##*/}}
			[[ -f $file ]] && grep -qFx -- "$anchor" <(echo; anchors_of "$file") ||
				echo "$file#$anchor"
		done
	done
}

test_links_lead_somewhere() {
	local page

	equal "" "$(broken_links "$top"/*.md "$top"/docs/*.md)"
	printf '%s\n' '## A `heading`' '[good](#a-heading) [bad](#other) [bad](lost.md)' >page.md
	equal $'./page.md#other\n./lost.md#' "$(broken_links page.md)"
	grep -rhIEo 'docs/[a-z-]+\.md' "$top"/{module,tools,selftests} | sort -u >named
	while read -r page; do
		[[ -f $top/$page ]] || fail "the code names $page, which does not exist"
	done <named
}

test_systemd_units_are_valid() {
	local built

	built=$(dirname "$(command -v numacost)")
	make -s -C "$top/tools" -o all install O="$built" PREFIX="$PWD/usr"
	cp usr/lib/systemd/system/* .
	# Before version 239, systemd searches no path.
	says numacost-prometheus.service "ExecStartPre=/sbin/modprobe numacost ExecStart=$PWD/usr/bin/numacost show"
	says numacost-record.service "ExecStart=$PWD/usr/bin/numacost record --max-size 1G -o /var/lib/numacost "
	sed -i 's|=/sbin/modprobe|=/bin/true|; /^Documentation/d' numacost-*.service
	exits 0 systemd-analyze verify --man=no ./numacost-prometheus.{timer,service} ./numacost-record.service
	never_says err numacost
	equal "" "$(find usr -type l)"
	make -s -C "$top/tools" uninstall PREFIX="$PWD/usr"
	equal "" "$(find usr -type f)"
}

run_tests
