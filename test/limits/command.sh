# shellcheck shell=sh disable=SC2154 # tmp is set by expect.sh
# The limits of the command. It opens its own connection, whose backend is not capped.

# option NAME N WORDS ANSWER: the function NAME, given N, prints the answer. Given one more, it fails with those words.
option() {
	chosen "$1" || return 0
	same "$1 at $2" "$4" "$("$1" "$2")"
	fails 2 "$3" "$1" $(($2 + 1))
}

printf '%s\n' name,cpu,memory c1,4,16G >"$tmp/nodes"
printf '%s\n' id,share,submitted,started,ended,cpus '1,a,2026-11-02 08:00,2026-11-02 08:00,2026-11-02 08:10,1' >"$tmp/jobs"
printf '%s\n' name,parent,weight a,,1 >"$tmp/shares"
printf 'share,started,ended,time_limit,allocation\na,2026-11-02 08:00,,48:00:00,"%s"\n' "$(seq -s, -f r%g=1 17)" >"$tmp/held"

# last COLUMN OPTION...: that column of the last row.
last() {
	column=$1
	shift
	fairshare "$@" --format csv >"$tmp/output" && tail -1 "$tmp/output" | cut -d, -f"$column"
}

command_scenarios() {
	# shellcheck disable=SC2046 # a list of options
	last 3 replay --jobs "$tmp/jobs" --nodes "$tmp/nodes" $(seq -f '--add-nodes %g:c1' "$1")
}
option command_scenarios 100 'more than 100 scenarios' 101

command_added_nodes() {
	last 3 replay --jobs "$tmp/jobs" --nodes "$tmp/nodes" --add-nodes "$1:c1"
}
option command_added_nodes 100000 'from 1 to 100000' 100001

command_resources() {
	fairshare report --shares "$tmp/shares" --jobs "$tmp/held" --resource "$(seq -s, -f r%g "$1")" --capacity "$(seq -s, -f r%g=2 "$1")" \
		--format csv >"$tmp/output" && grep -c '^a,' "$tmp/output"
}
option command_resources 16 'at most 16 resources' 16

command_grants() {
	{ echo share,amount,resource && seq -f a,1,r%g "$1"; } >"$tmp/grants"
	fairshare budget --shares "$tmp/shares" --jobs "$tmp/held" --grants "$tmp/grants" --period "2026-11-02 08:00..2026-12-01" --now 2026-11-03 \
		--format csv >"$tmp/output" && grep -c '^a,' "$tmp/output"
}
option command_grants 16 'at most 16 resources' 16

command_prices() {
	{ echo resource,price,partition && seq -f cpu,6,p%g "$1"; } >"$tmp/prices"
	printf '%s\n' share,partition,started,ended,cpus "a,p$1,2026-11-02 08:00,2026-11-02 08:10,1" >"$tmp/priced"
	last 10 invoice --jobs "$tmp/priced" --prices "$tmp/prices" --partition "p$1"
}
option command_prices 10000 'more than 10000 prices' 1.00

command_waits() {
	awk -v n="$1" 'BEGIN {
		print "share,submitted,started"
		for (i = 0; i < n; i++)
			printf "s%04d,%d,%d\n", i % 10000, 1767225600 + i, 1767225600 + i + i % 977
	}' >"$tmp/waited"
	last 4 waits --jobs "$tmp/waited" --period 2026 --now 2027-01-01
}
option command_waits 5000000 'more than 5000000 jobs' 500
