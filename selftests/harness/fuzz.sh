# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# libFuzzer on the reader's parsers.

fuzz_one() {
	local corpus=$build/fuzz/$1

	mkdir -p "$corpus"
	case $1 in
	debugfs) awk 'NR == 1 || FNR > 1' selftests/host/data/root/sys/kernel/debug/numacost/* >"$corpus/all" ;;
	recording)
		cp -r selftests/host/data/{*.rec,odd} "$corpus"
		sed '1i #00:00|1h30m' selftests/host/data/odd/dated.rec >"$corpus/part"
		;;
	small) cp selftests/host/data/{version-2,odd/extremes}.rec "$corpus" ;;
	config)
		cp selftests/host/data/{*.config,annotations} "$corpus"
		diff -u selftests/host/data/{stock,rt}.config >"$corpus/patch" || true
		diff -u selftests/host/data/{stock.config,annotations} >"$corpus/policies" || true
		;;
	scores) cp selftests/host/data/*.txt "$corpus" ;;
	nodes) cp selftests/host/data/nodes.json "$corpus" ;;
	esac
	FUZZ_PARSER=$1 "$build/fuzz/fuzz" -seed="${SEED:-1}" -max_len=16384 -timeout=30 \
		-artifact_prefix="$build/fuzz/$1-" "$2" "$corpus" 2>&1 | tee "$corpus.log"
}

# fuzz_parsers LIBFUZZER-LIMIT
fuzz_parsers() {
	local parser

	need_reader
	need clang libclang-rt-dev
	quietly make -s -j"$(nproc)" -C tools O="$build/fuzz/objects" CC=clang \
		CFLAGS="$sanitize -fsanitize=fuzzer-no-link" "$build/fuzz/objects/libnumacost.a"
	# shellcheck disable=SC2086
	quietly clang $sanitize -fsanitize=fuzzer "${reader_flags[@]}" -Itools -o "$build/fuzz/fuzz" \
		selftests/host/fuzz/fuzz.c "$build/fuzz/objects/libnumacost.a" "${reader_libs[@]}"
	for parser in debugfs recording small config scores nodes; do
		{
			verdict "fuzz $parser" fuzz_one $parser "$1"
			sed -n "s/^Done/# $parser:/p" "$build/fuzz/$parser.log"
		} &
	done
	wait
}
