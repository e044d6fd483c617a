# shellcheck shell=sh
# What the scenarios in test/slurm share. Each function prints all that a user would see, for `same` to judge.
. test/expect.sh

# told COMMAND...: its messages, without the program's name and the files' folders, and its status unless that is 0.
# The scenarios override their own settings, and the warning of that is left out.
told() {
	"$@" >"$tmp/output" 2>"$tmp/messages" || echo "exit $?" >>"$tmp/messages"
	LC_ALL=C sed "s/^fairshare: //; /the last one holds$/d; s|$tmp/||g" "$tmp/messages"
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
