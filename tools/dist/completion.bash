# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for numacost. Commands and flags come from its own --help.

_numacost() {
	local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} words

	case ${COMP_WORDS[COMP_CWORD - 1]} in
	--probes) words='default all none faults hints migrations scanner tasks causes phases fates' ;;
	--vary) words='numa_balancing=0,1 thp=always,madvise' ;;
	--sort) words='stall hints moved scan wait faults pid' ;;
	--arch) words='arm64 amd64 ppc64el s390x riscv64' ;;
	--max-size) words='100M 1G 10G' ;;
	--by) words='process cgroup' ;;
	*)
		if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
			return
		elif [[ $word == -* ]]; then
			[[ $command != -* ]] || command=show
			words=$("$1" "$command" --help 2>/dev/null |
				sed -En 's/^  (-.,|   ) (--[a-z-]+).*/\2/p')
		elif ((COMP_CWORD == 1)); then
			words=$("$1" --help | sed -En '/^Commands/,/^$/s/^  ([a-z]+) .*/\1/p')
		fi
		;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _numacost numacost
