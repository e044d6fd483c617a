# shellcheck shell=sh
# What the benchmarks that are scripts share. bench/run starts them at the top of the checkout.

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

sql() {
	psql -XqAt -v ON_ERROR_STOP=1 "$@"
}

# Build release 0.1.0's library as $BENCH_RELEASE/fairshare.so, once for all benchmarks of a run.
need_release() {
	release=7c3c6a8
	if ! git cat-file -e $release 2>/dev/null; then
		echo "skipped: release 0.1.0 is built from the project's history, which this copy lacks"
		exit
	fi
	[ ! -f "$BENCH_RELEASE/fairshare.so" ] || return 0
	git archive $release | tar -x -C "$BENCH_RELEASE"
	make -s -j2 -C "$BENCH_RELEASE" fairshare.so
	chmod -R a+rX "$BENCH_RELEASE"
}
