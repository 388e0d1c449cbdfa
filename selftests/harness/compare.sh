# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# The tests of make compare.

# compared STATUS FILTER ARG...: the jq filter is true of what selftests/vm/compare gives.
compared() {
	local json status=0

	json=$("$vm/compare" "${@:3}" --json) || status=$?
	((status == $1)) || die "status $status, not $1"
	jq -e "def figure(\$name): .figures[] | select(.name == \$name); $2" <<<"$json" >/dev/null ||
		die "not true: $2; of: $(jq -c '.figures[:8], .notes, .gates' <<<"$json")"
}

# A store to a page that the balancer has just moved takes a second fault on 6.12, and none on 6.1.
compare_kernels() {
	need jq
	verdict 'follow-up faults are new, and each kernel has its phases' compared 1 '
		(figure("follow-up") | .presence == "new" and .new >= 8192) and .gates[0].result == "failed" and
		([figure("balancer page: " + ("allocate", "unmap", "copy", "remap")) | .old > 0 and .new > 0] ==
			[true, true, true, true])' \
		--runs 2 --workloads hint 6.1 6.12 --fail-if 'follow-up>10%'
}

compare_with_itself() {
	local saved=$NUMACOST_RUN/saved

	need jq
	"$vm/compare" --runs 3 --command 'perf bench numa mem -P 4 -l 2' --workloads 'hint thp migratepages perf' \
		--save "$saved" 6.12
	verdict 'a kernel does not differ from itself' compared 0 '
		.notes == [] and .settings == [] and ([.figures[].workload] | unique | length == 5) and
		all(.figures[]; .evidence != "beyond noise")' \
		--runs 3 --command 'perf bench numa mem -P 4 -l 2' --workloads 'hint thp migratepages perf' \
		"$saved" 6.12 --fail-if 'balancer page>10%'
	verdict 'a workload that fails blames no kernel' compared 125 '.notes | length > 0' \
		--runs 2 --command false "$saved" 6.12 --fail-if 'wall time>10%'
}
