# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Calls run one way, as includes do. The linker's symbols show them, whatever declares a function.

# calls OBJECT...: a line "caller callee function" for each call from one of them into another.
calls() {
	nm -A "$@" | awk '{ sub(/:.*/, "", $1) }
		$2 == "T" { home[$3] = $1 }
		$2 == "U" { used[$1, $3] }
		END {
			for (use in used) {
				split(use, part, SUBSEP)
				if (part[2] in home)
					print part[1], home[part[2]], part[2]
			}
		}'
}

# calls_run_one_way OBJECT...: each is named from the module's folder, which is the current one.
# Only a function that a subject has on the list may be called from outside that subject,
# unless Kbuild says that the caller needs it.
calls_run_one_way() {
	local caller callee function subject

	calls "$@" | while read -r caller callee function; do
		subject=${callee%%/*}
		if [[ $subject == core || ! -e $subject/subject.h || $subject == "${caller%%/*}" ]] ||
			grep -qE "^nc-needs-${caller%%/*} :=.* $subject( |$)" "$top/Kbuild"; then
			echo "$caller $callee"
		elif ! grep -q "= $function,$" "$subject/subject.h"; then
			echo "$caller calls $function, which is not on the list" >&2
			exit 1
		fi
	done | tsort | grep -c . >/dev/null
	[[ ${PIPESTATUS[*]} == '0 0 0 0' ]]
}
