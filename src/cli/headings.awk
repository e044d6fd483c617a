# What sniff.awk and csv.awk share: finding the header of a CSV file.

function plain(name) {
	name = tolower(name)
	gsub(/^[ \t"]+|[ \t"]+$/, "", name)
	gsub(/[ -]+/, "_", name)
	return name
}

function give_up(message) {
	print message
	failed = 1
	exit 1
}

BEGIN {
	count = split(ENVIRON["columns"], lines, "\n")
	for (i = 1; i <= count; i++) {
		at = index(lines[i], "=")
		role = substr(lines[i], 1, at - 1)
		sub(/^!/, "", role)
		if ((role ~ /^(name|parent|weight|options)$/) == (ENVIRON["role"] == "shares"))
			role_of[plain(substr(lines[i], at + 1))] = role
	}
}

NR == 1 {
	sub(/^\357\273\277/, "")
}

# Split at the delimiters that are not in quotes. Returns 0 if a quote is still open. A quote inside
# an unquoted field is text, but would not be to COPY, so such a field comes back in quotes.
function split_fields(text, delimiter, fields,    pieces, count, i, n, open) {
	if (index(text, "\"") == 0)
		return split(text, fields, delimiter)
	count = split(text, pieces, delimiter)
	for (i = 1; i <= count; i++) {
		if (open)
			fields[n] = fields[n] delimiter pieces[i]
		else
			fields[++n] = pieces[i]
		if (open || pieces[i] ~ /^ *"/)
			open = (open + gsub(/"/, "", pieces[i])) % 2
		else if (gsub(/"/, "\"\"", fields[n]))
			fields[n] = "\"" fields[n] "\""
	}
	return open ? 0 : n
}

# A header names at least two roles. This sets delimiter, width, heading[] and has[].
function is_header(text,    i, k, found) {
	for (k = 1; k <= 4; k++) {
		delimiter = substr(",;\t|", k, 1)
		width = split_fields(text, delimiter, heading)
		split("", has)
		found = 0
		for (i = 1; i <= width; i++)
			if ((plain(heading[i]) in role_of) && !has[role_of[plain(heading[i])]]++)
				found++
		if (found >= 2)
			return 1
	}
	return 0
}
