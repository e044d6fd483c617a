# shellcheck shell=sh
# What the command's suites share. Each function prints all that a user would see, for `same` to judge.
. test/expect.sh

faults=test/data/faults

# told COMMAND...: its messages, without the program's name and the files' folders, and its status unless that is 0.
# The suites override their own settings, and the warning of that is left out.
told() {
	"$@" >"$tmp/output" 2>"$tmp/messages" || echo "exit $?" >>"$tmp/messages"
	LC_ALL=C sed "s/^fairshare: //; /the last one holds$/d; s|$tmp/||g; s|$faults/||g" "$tmp/messages"
}

# seen COMMAND...: its output, and then that.
seen() {
	told "$@" >"$tmp/told"
	cat "$tmp/output" "$tmp/told"
}

# uses OPTION...: on one line, NAME=EXECUTING[+QUEUED] for each share of the report that has any of its own; and then that.
uses() {
	told fairshare report --format csv "$@" >"$tmp/told"
	awk -F, 'NR > 1 { used[$1] += $7; used[$2] -= $7; queued[$1] += $8; queued[$2] -= $8 }
		END {
			for (name in used)
				if (name != "" && (used[name] || queued[name]))
					print name "=" used[name] (queued[name] ? "+" queued[name] : "")
		}' "$tmp/output" | LC_ALL=C sort | paste -sd' ' | sed '/^$/d'
	cat "$tmp/told"
}

# The same in the tree of $faults: at present, and in the month of its jobs.
now() {
	uses --shares $faults/tree.psv "$@"
}

november() {
	now --period 2026-11 --now 2026-12-05 "$@"
}

# lines FILE LINE...: write a file in $tmp.
lines() {
	name=$1
	shift
	printf '%s\n' "$@" >"$tmp/$name"
}
