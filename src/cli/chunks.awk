# Turn text into rows for COPY: the number of lines before a chunk, and the chunk. Where it is sacct
# output, a chunk ends only between two whole records, and each later one repeats the header.

function escaped(text) {
	gsub(/\\/, "&&", text)
	gsub(/\t/, "\\t", text)
	gsub(/\r/, "\\r", text)
	return text "\\n"
}

function fields(text,    count, at) {
	for (count = 1; (at = index(text, delimiter)) > 0; count++)
		text = substr(text, at + length(delimiter))
	return count
}

# Progress, on a line that is written over.
function show(text) {
	if (!ENVIRON["progress"])
		return
	printf "\r%s\033[K", text | "cat >&3"
	close("cat >&3")
}

BEGIN {
	printf "0\t"
}

!whole && header == "" && tolower($0) ~ /^[^ ]*jobid[^ ]*$/ && match($0, /[A-Za-z][^A-Za-z_\r]+/) {
	header = $0
	delimiter = substr($0, RSTART + 1, RLENGTH - 1)
	width = fields(header)
}

# Text with no header or no whole records is cut too, so that it is refused before memory fills.
!whole && size > 2000000 && (header == "" || size > 50000000 || (fields(previous) >= width && fields($0) >= width)) {
	printf "\n%d\t%s", NR - 2, escaped(header)
	size = 0
	show(NR " lines")
	fflush()
}

{
	printf "%s", /[\\\t\r]/ ? escaped($0) : $0 "\\n"
	size += length($0)
	previous = $0
}

END {
	print ""
	show("")
}
