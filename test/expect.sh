# shellcheck shell=sh
# What the checks in test/slurm and test/limits share: a folder, a database with the extension, and two assertions.

tmp=$(mktemp -d)
database=suite_$$
checks=0

end_suite() {
	rm -rf "$tmp"
	psql -Xq -d postgres -c "DROP DATABASE $database WITH (FORCE)"
	[ ! -e "$tmp.failed" ] || { rm "$tmp.failed" && exit 1; }
}
trap end_suite EXIT
psql -Xq -c "CREATE DATABASE $database"
export PGDATABASE="$database"

sql() {
	psql -XqAt -v ON_ERROR_STOP=1 "$@"
}
sql -c 'CREATE EXTENSION fairshare'

# same WHAT EXPECTED ACTUAL. The suite goes on after a failure, and fails at its end.
same() {
	checks=$((checks + 1))
	[ "$2" != "$3" ] || return 0
	printf 'FAILED: %s\n--- expected\n%s\n--- actual\n%s\n' "$1" "$2" "$3" >&2
	: >"$tmp.failed"
}

# fails STATUS TEXT COMMAND...: it exits so, with TEXT on standard error.
fails() {
	wanted="$1 $2" text=$2
	shift 2
	"$@" >/dev/null 2>"$tmp/errors" && status=0 || status=$?
	grep -qF -- "$text" "$tmp/errors" || text=$(cat "$tmp/errors")
	same "$*" "$wanted" "$status $text"
}
