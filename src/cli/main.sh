# shellcheck shell=sh disable=SC2034,SC2154 # the parts share their variables
# Gather the input, run one psql script, and hand on what it printed.

tmp=
partial=
psql_process=
outcome=2

fail() {
	printf 'fairshare: %s\n' "$1" >&2
	exit 2
}

finish() {
	outcome=$1
	exit
}

# However the script ends, it exits 2 unless it got to finish.
clean_up() {
	[ -z "$psql_process" ] || kill "$psql_process" 2>/dev/null || true
	stop_server
	rm -rf "$tmp" "$partial"
	exit "$outcome"
}

# The jobs' file is on descriptor 5, and progress goes to 3.
run_psql() {
	set -- -v ON_ERROR_STOP=1 -v SHOW_CONTEXT=never
	for name in $options command columns tmp own_server shares_kind jobs_kind; do
		eval "set -- \"\$@\" -v \"$name=\$$name\""
	done
	[ -t 2 ] && terminal=1 || terminal=
	progress=$terminal PGCLIENTENCODING=UTF8 PGAPPNAME=fairshare \
		psql -XqAt "$@" ${dbname:+--dbname="$dbname"} -f "$tmp/main.sql" 3>&2 <&5 >"$tmp/output" 2>"$tmp/errors" &
	psql_process=$!
	wait "$psql_process" && status=0 || status=$?
	psql_process=
	sed -E 's/^psql:[^ ]* (ERROR: +|error: )?/fairshare: /; s/^fairshare: (NOTICE|WARNING): +/fairshare: /
		s/invalid byte sequence for encoding "UTF8".*/&. Name the encoding with --encoding./' "$tmp/errors" >&2
	[ "$status" -eq 0 ] || exit 2
}

deliver() {
	if [ -n "$output" ]; then replace_file "$tmp/output" "$output"; else cat "$tmp/output"; fi
}

# $tmp/starved names the starved shares. The state is saved last, so a failure loses no alert.
deliver_alerts() {
	before=/dev/null
	[ ! -e "$state" ] || before=$state
	if [ -n "$output" ]; then
		deliver
	elif [ -z "$state" ] || ! cmp -s -- "$before" "$tmp/starved"; then
		if [ -s "$tmp/starved" ]; then deliver; elif [ -s "$before" ]; then echo 'No share is starved any more.'; fi
	fi
	[ -z "$state" ] || replace_file "$tmp/starved" "$state"
	[ ! -s "$tmp/starved" ] || finish 1
}

main() {
	trap clean_up EXIT
	trap 'exit 2' HUP INT PIPE TERM

	# cron gives almost no PATH. Bytes are bytes to awk and sed, whatever the locale.
	here=$(PATH=/usr/bin:/bin readlink -f -- "$0")
	export PATH="${here%/*}:$bindir:${PATH:-}:/usr/bin:/bin" LC_ALL=C
	tmp=$(mktemp -d)
	unpack
	read_options "$@"

	shares_kind=table jobs_kind=table own_server=false
	exec 5</dev/null
	if [ -n "$shares" ]; then
		open_input shares "$shares"
		shares_kind=$(prepare_input shares "$shares")
	fi
	if [ -n "$jobs" ]; then
		open_input jobs "$jobs"
		[ "$command" = load ] || jobs_kind=$(prepare_input jobs "$jobs")
	fi

	if [ "$jobs_kind" != table ] && [ -z "$shares_table$dbname${PGDATABASE:-}${PGSERVICE:-}" ]; then
		initdb=$(command -v initdb) || fail "PostgreSQL's initdb is not installed. Name a database with -d."
		start_server "${initdb%/*}"
		own_server=true
	fi
	run_psql
	if [ "$command" = check ]; then deliver_alerts; else deliver; fi
	finish 0
}
