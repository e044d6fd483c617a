# Print what kind of file this is, by the first line that tells: csv, slurm or swf.

function decide(kind) {
	print kind
	decided = 1
	exit
}

BEGIN {
	RS = "[\r\n]"
}

{
	line = tolower($0)
	csv = is_header($0)
}

ENVIRON["role"] == "shares" {
	if (line ~ /^(cluster|parent) - |rawshares/ || (line ~ /(^|[| ])account([| ]|$)/ && line ~ /share/ && line ~ /\||  / && !has["weight"]))
		decide("slurm")
}

ENVIRON["role"] == "jobs" {
	if (NF == 18 && line ~ /^[-0-9. \t]+$/)
		decide("swf")
	if (line ~ /(^|[^a-z])jobid/ && line ~ /account|user/ && line !~ /sacct|squeue/ && !(csv && has["share"]) &&
		(!csv || delimiter == "|" || line ~ /jobidraw|tres|(alloc|req|n)cpus/))
		decide("slurm")
}

csv {
	decide("csv")
}

END {
	if (decided)
		exit
	if (NR == 0)
		give_up("the file is empty")
	give_up("no line is a header such as " (ENVIRON["role"] == "shares" ? "name,parent,weight" : "share,status,amount") \
		", or one of Slurm's. Name other columns with --column, and an encoding other than UTF-8 with --encoding.")
}
