# shellcheck shell=sh
# A throwaway server for tests, which listens only on a socket in a private folder.

server_home=
server_bin=

# PostgreSQL refuses to run as root.
as_server() (
	cd "$server_home" || exit
	if [ "$(id -u)" -eq 0 ]; then
		exec setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"
	fi
	exec "$@"
)

# start_server BINDIR [SERVER OPTIONS]. Afterwards libpq's variables name this server.
start_server() {
	server_bin=$1
	# Not under TMPDIR: a socket's path holds about 100 bytes.
	server_home=$(mktemp -d /tmp/fairshare.XXXXXX)
	[ "$(id -u)" -ne 0 ] || chown nobody "$server_home"

	# Settings meant for a real server must not reach this one.
	for name in $(env | sed -n '/^PGTZ=/d; s/^\(PG[A-Z][A-Z_]*\)=.*/\1/p'); do
		unset "$name"
	done
	export PGHOST="$server_home" PGUSER=postgres PGDATABASE=postgres

	as_server "$server_bin/initdb" -D data -U postgres -A trust -E UTF8 --no-locale -N </dev/null >/dev/null
	# Autovacuum would change plans, and query the shards, at moments of its own.
	as_server env ${SERVER_PRELOAD:+"LD_PRELOAD=$SERVER_PRELOAD"} "$server_bin/pg_ctl" -s -w -D data -l log \
		-o "-k $server_home -c listen_addresses= -c fsync=off -c autovacuum=off ${2:-}" start </dev/null ||
		{ cat "$server_home/log" >&2 && false; }
}

stop_server() {
	[ -n "$server_home" ] || return 0
	if [ -f "$server_home/data/postmaster.pid" ]; then
		as_server "$server_bin/pg_ctl" -s -D data -m immediate stop || true
	fi
	rm -rf "$server_home"
}
