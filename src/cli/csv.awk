# Make a CSV file ready for COPY: leave out what is above the header and the empty rows, and put
# each row's line number first. Writes ROLE.csv, the headings in ROLE.headings, and ROLE.copy.

function write_header(    i, name, list) {
	for (i = 1; i <= width; i++) {
		name = heading[i]
		gsub(/^[ \t]*"?|"?[ \t]*$/, "", name)
		gsub(/""/, "\"", name)
		print name >(ENVIRON["role"] ".headings")
		list = list ", c" i " text"
		if (plain(name) in role_of)
			needed = i
	}
	printf "" >csv
	printf "CREATE TEMP TABLE %s_csv (line integer%s);\n\\set delimiter '%s'\n", ENVIRON["role"], list, delimiter >copy
	printf "\\copy %s_csv FROM '%s' (FORMAT csv, DELIMITER '%s')\n", ENVIRON["role"], csv, delimiter >copy
}

# Columns that are not needed may be missing at the end, and empty ones may be added.
function write_row(count,    i, row, filled) {
	for (i = 1; i <= count; i++)
		if (field[i] !~ /^[ \t]*("")?[ \t]*$/)
			filled = i
	if (!filled)
		return
	if (filled > width || count < needed)
		give_up("line " first ": there are " count " fields, but the header has " width)
	for (i = 1; i <= width; i++)
		row = row delimiter (i <= count ? field[i] : "")
	print first row >csv

	# A spreadsheet's sum is in the last row, under a name that no other row has.
	total = 0
	if (tolower(row) ~ /total|sum/)
		for (i = 1; i <= count; i++)
			if ((i == 1 || plain(heading[i]) in role_of) && plain(field[i]) ~ /^(grand_)?(total|sum):?$/)
				total = !totals++ && rows ? first : 0
	rows++
}

function take_line(line,    count) {
	number++
	if (header == "") {
		if (is_header(line)) {
			header = line
			write_header()
		}
	} else if (open) {
		record = record "\n" line
		count = gsub(/"/, "", line) % 2 ? split_fields(record, delimiter, field) : 0
		open = count == 0
		write_row(count)
	} else if (line != "" && line != header) {
		first = number
		record = line
		count = split_fields(record, delimiter, field)
		open = count == 0
		write_row(count)
	}
}

BEGIN {
	RS = "\r\n?|\n"
	csv = ENVIRON["role"] ".csv"
	copy = ENVIRON["role"] ".copy"
}

{
	take_line($0)
}

END {
	if (open && !failed)
		give_up("line " first ": a quote is never closed")
	if (total && !failed)
		give_up("line " total ": the last row looks like a total, which would count twice. Delete it or, if it is a share, move it up.")
}
