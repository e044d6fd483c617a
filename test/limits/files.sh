# shellcheck shell=sh disable=SC2154 # rows is set by run
# The limits of the readers.

limit slurm_columns 1000 '54000 at most 1000 columns' 0 \
	"SELECT count(*) FROM sacct_jobs(repeat('|', :n - 1), columns => array_fill('JobID'::text, ARRAY[:n]))"
limit csv_columns 1600 '54000 at most 1600 columns' 1 \
	"SELECT sum(amount) FROM read_jobs('share,amount' || repeat(',x', :n - 2) || chr(10) || 'a' || repeat(',1', :n - 1))"
limit csv_named_columns 1600 '54000 at most 1600 columns' 1 \
	"SELECT sum(amount) FROM read_jobs('a' || repeat(',1', :n - 1), jsonb_build_object('columns', '{share,amount}' || array_fill('x'::text, ARRAY[:n - 2])))"
limit csv_number 400 '22P02 is not a number' 7.5 "SELECT amount FROM read_jobs(E'share,amount\na,' || rpad('7.5', :n, '0'))"
limit csv_time 100 '22007 2026' 2026 \
	"SELECT extract(year FROM started) FROM read_jobs(E'share,cpus,started\na,1,' || rpad('2026-06-01 00:00:00.', :n, '0'))"
limit csv_nodes 1000000 '54000 at most 1000000 nodes' 1000000 \
	"SELECT count(*) FROM read_nodes((SELECT 'name,cpu,memory' || string_agg(format(E'\nnode-%s,64,%1\$sM', i), '') $rows))"

# The header is the last of these lines.
limit title_lines 10000 '22P04 header' 1 \
	"SELECT sum(amount) FROM read_jobs(repeat('Title' || chr(10), :n - 1) || concat_ws(chr(10), 'share,amount', 'a,1'))"
limit record_bytes 67108864 '54000 longer than 64 MB' 3 \
	"SELECT sum(amount) FROM read_jobs(concat_ws(chr(10), 'share,amount,note', 'a,1,', rpad('a,2,', :n, 'x')))"
limit delimiters 1000000 '54000 more than 1000000 delimiters' 1 \
	"SELECT count(*) FROM read_jobs(E'JobID|JobName|State\n1|' || repeat('|', :n) || '|RUNNING')"
limit node_list 1000000 '54000 a list has at most 1000000 nodes' 1 \
	"SELECT count(*) FROM read_jobs(E'JobID|State|NodeList\n1|RUNNING|n[1-' || :n || ']')"
limit node_lists 500 '54000 more than 500 MB' 500 \
	"SELECT count(*) FROM read_jobs(E'JobID|State|NodeList' || (SELECT string_agg(format(E'\n%s|RUNNING|%s[0001-4095]', i, repeat('n', 244)), '') $rows))"
limit node_holdings 1000000 '54000 a job has at most 1000000 nodes' 1 \
	"SELECT count(*) FROM read_jobs(format(E'JobId=1 JobName=a\n   UserId=a(1) GroupId=a(1)\n   JobState=RUNNING\n   NodeList=a[1-1000000]\n     Nodes=a[1-500000] CPU_IDs=0 Mem=1 GRES=\n     Nodes=a[500001-%s] CPU_IDs=0-1 Mem=1 GRES=\n   Command=a\n   WorkDir=/\n\n', :n))"
holds generic_resources 20000000 1 "SELECT count(*) FROM slurm_nodes('NodeName=a Gres=' || repeat('a,', :n) || 'a')"

limit gridengine_levels 2000 '54000 more than 2000 levels' 2000 \
	"SELECT count(*) FROM read_shares((SELECT string_agg(format(E'id=%s\nname=n%1\$s\ntype=0\nshares=1\nchildnodes=%s\n',
        i, CASE i WHEN :n THEN 'NONE' ELSE (i + 1)::text END), '') FROM generate_series(0, :n) i))"
limit macro_depth 32 '22P04 is defined by itself' a \
	"SELECT name FROM read_shares((SELECT E'GROUP_NAMES = \$(M1)\n' || string_agg(format(E'M%s = %s\n',
        i, CASE i WHEN :n THEN 'a' ELSE '\$(M' || i + 1 || ')' END), '') $rows)) WHERE name <> '<none>'"

# The macro counts once where it is set, and once for each use.
limit macro_megabytes 64 '54000 more than 64 MB' a \
	"SELECT name FROM read_shares(E'GROUP_NAMES = a' || repeat(' \$(M)', :n - 1) || E'\nM = ' || repeat(',', 1048000)) WHERE name <> '<none>'"

# left_out NAME N KEY FILE: at N the job's details have the key. At one more they do not, and a warning says so.
left_out() {
	chosen "$1" || return 0
	query="SELECT coalesce(details ? '$3', false) FROM read_jobs($4)"
	same "$1 at $2" t "$(capped "$2" "$query")"
	same "$1 past $2" f "$(capped $(($2 + 1)) "$query" 2>"$tmp/errors")"
	same "$1, the warning" 1 "$(grep -c 'WARNING:' "$tmp/errors")"
}

left_out node_name 255 nodes "E'JobID|State|NodeList\n1|RUNNING|' || repeat('n', :n - 1) || '[1-2]'"
constraint="E'JobID|State|Constraints\n1|PENDING|'"
left_out constraint_bytes 4096 labels "$constraint || repeat('a', :n)"
left_out constraint_conditions 64 labels "$constraint || (SELECT string_agg('f' || i, '&') $rows)"
left_out constraint_brackets 8 labels "$constraint || repeat('(', :n) || 'a' || repeat(')', :n)"
