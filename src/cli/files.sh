# shellcheck shell=sh disable=SC2154 # main.sh and options.sh set these variables
# Users' files. Their names never reach psql: it sees only files of ours, in $tmp.

# open_input shares|jobs FILE makes $tmp/shares.in or jobs.in, which can be read more than once.
open_input() {
	if [ "$2" != - ] && { [ ! -r "$2" ] || [ -d "$2" ]; }; then
		fail "cannot read the file \"$2\""
	fi
	if [ "$2" = - ]; then exec 5<&0; else exec 5<"$2"; fi

	if [ -n "$encoding" ]; then
		iconv -f "$encoding" -t utf-8 <&5 >"$tmp/$1.in"
	elif [ "$command" = load ]; then
		return
	elif [ "$2" != - ] && [ -f "$2" ] && [ "${2#/dev/}" = "$2" ]; then
		ln -s "$(readlink -f -- "$2")" "$tmp/$1.in"
	else
		cat <&5 >"$tmp/$1.in"
	fi
	exec 5<"$tmp/$1.in"
}

# Print what kind of file it is: csv, slurm or swf. A CSV file is also made ready for COPY.
prepare_input() (
	cd "$tmp" || exit
	role=$1 columns=$columns awk -f headings.awk -f sniff.awk "$1.in" >"$1.kind" || fail "$2: $(cat "$1.kind")"
	if [ "$(cat "$1.kind")" = csv ]; then
		role=$1 columns=$columns awk -f headings.awk -f csv.awk "$1.in" >"$1.error" || fail "$2: $(cat "$1.error")"
	fi
	cat "$1.kind"
)

# replace_file SOURCE TARGET: a reader of TARGET sees the old file or the new one, never a part.
replace_file() {
	target=$(readlink -f -- "$2") || fail "cannot write \"$2\": there is no such folder"
	if [ -e "$2" ] && [ ! -f "$2" ]; then
		cat "$1" >"$2"
		return
	fi
	partial=$(mktemp "${target%/*}/.fairshare.XXXXXX" 2>/dev/null) || fail "cannot write in the folder of \"$2\""
	cat "$1" >"$partial"
	if [ -f "$target" ]; then chmod --reference="$target" "$partial"; else chmod '=rw' "$partial"; fi
	mv -f "$partial" "$target"
}
