# shellcheck shell=sh disable=SC2034,SC2154 # the parts share their variables
# The command line. Each option becomes a variable of the same name, here and in psql.

options='shares jobs shares_table jobs_table dbname encoding decimal dates timezone period bucket
	capacity depth fraction executing queued now format output title state cpus policies'

# The names under which a role's column is looked for, best first. --column adds lines with a "!".
columns='name=name
name=share
parent=parent
weight=weight
weight=shares
options=options
share=share
status=status
status=state
amount=amount
amount=cpus
amount=cores
started=started
started=start
started=start_time
ended=ended
ended=end
ended=end_time
account=account
owner=owner
owner=user
owner=user_id
partition=partition
id=raw_id
id=id
id=job_id
submitted=submitted
submitted=submit
submitted=submit_time
runtime=runtime
runtime=run_time
estimate=estimate
estimate=time_limit'

usage_error() {
	fail "$1 (see fairshare --help)"
}

one_of() {
	for choice in '' $3; do
		[ "$2" != "$choice" ] || return 0
	done
	usage_error "--$1 is \"$2\", but must be one of: $3"
}

must_match() {
	[ -z "$2" ] || printf %s "$2" | tr '\n' ' ' | grep -Eqx "$3" || usage_error "--$1 is \"$2\", which is not $4"
}

set_option() {
	[ -n "$2" ] || usage_error "--$1 needs a value"
	if [ "$1" = column ]; then
		case $2 in ?*=?*) ;; *) usage_error "--column is \"$2\", but must be ROLE=NAME" ;; esac
		one_of column "${2%%=*}" "$(printf '%s\n' "$columns" | sed '/^!/d; s/=.*//' | uniq | xargs)"
		columns="!$2
$columns"
		return
	fi
	for option in $options; do
		if [ "$option" = "$(printf %s "$1" | tr - _)" ]; then
			eval "$option=\$2"
			return
		fi
	done
	usage_error "unknown option --$1"
}

read_options() {
	command=
	for option in $options; do
		eval "$option="
	done
	while [ $# -gt 0 ]; do
		case $1 in
		-h | --help) cat "$tmp/help.txt" && finish 0 ;;
		--version) echo "fairshare $version" && finish 0 ;;
		-d) set_option dbname "${2:-}" && shift ;;
		--*=*) name=${1%%=*} && set_option "${name#--}" "${1#*=}" ;;
		--?*) set_option "${1#--}" "${2-}" && shift ;;
		-?*) usage_error "unknown option $1" ;;
		*)
			if [ -z "$command" ]; then
				command=$1
			elif [ "$command" = load ] && [ -z "$jobs" ]; then
				jobs=$1
			else
				usage_error "unexpected argument \"$1\""
			fi
			;;
		esac
		shift
	done
	check_options
}

check_options() {
	case $command in
	report | history | check | replay) [ -z "$jobs" ] || [ -z "$jobs_table" ] || usage_error "give --jobs or --jobs-table, not both" ;;
	load) [ -n "$jobs" ] || usage_error "load needs a file of sacct output, or - for standard input" ;;
	"") usage_error "a command is needed" ;;
	*) usage_error "unknown command \"$command\"" ;;
	esac
	[ -z "$shares" ] || [ -z "$shares_table" ] || usage_error "give --shares or --shares-table, not both"
	[ "$shares$jobs" != -- ] || usage_error "only one file can be standard input"
	[ -z "$state" ] || [ "$command" = check ] || usage_error "--state is for check"
	[ -z "$period" ] || [ "$command" = report ] || [ "$command" = history ] || usage_error "--period is for report and history"
	one_of format "${format:=text}" 'text csv json html prometheus'
	one_of decimal "$decimal" 'point comma'
	one_of dates "$dates" 'dmy mdy'
	must_match depth "$depth" '0*[1-9][0-9]{0,8}' 'a whole number from 1'
	must_match timezone "$timezone" '[A-Za-z]+|[A-Za-z]+/.*|[A-Z]{3}[0-9][A-Z]{3}' 'the name of a zone, such as Europe/Berlin'
	must_match cpus "$cpus" '0*[1-9][0-9]{0,17}' 'a whole number from 1'
	must_match capacity "$capacity" '[0-9]*\.?[0-9]+([eE][0-9]+)?' 'a number'
	must_match fraction "${fraction:=0.5}" '0?\.[0-9]+|0|1(\.0*)?' 'a number from 0 to 1'
	: "${executing:=executing,running,sent}" "${queued:=queued,pending,activated}"
}
