#!/usr/bin/perl
# efficiency of plain columns against plain SQL, its text and page against its rows, and the other schedulers' logs.
use strict;
use warnings;

use Test::More;

use Fairshare::Rows qw(differences faultless);
use Fairshare::Site qw(seed);
use Fairshare::Test qw(column csv_rows fairshare output read_file refuses rows run scratch sql undated write_file);

sub selected {
    my ($query) = @_;
    return csv_rows(run(qw(psql -Xq --csv -c), $query)->{out});
}

# Some runs cross the period's ends, some still run, and some lack a measurement. u0 moves from g0 to g1.
sql('SET timezone = UTC', 'SELECT setseed(1.0 / ' . (1 + seed()) . ')', <<'SQL');
CREATE TABLE tree AS
SELECT 'g' || g AS name, NULL AS parent, 1 AS weight, NULL::timestamptz AS valid_from FROM generate_series(0, 2) g
UNION ALL SELECT 'u' || u, 'g' || u % 3, 1, NULL FROM generate_series(0, 8) u
UNION ALL SELECT 'u0', 'g1', 1, '2026-11-16';
CREATE TABLE runs AS
SELECT job_id::text, share, CASE WHEN is_over THEN 'completed' ELSE 'running' END AS status, cpus, memory_gb, gpus, started,
       CASE WHEN is_over THEN started + hours * interval '1 h' END AS ended, (hours + floor(50 * random())) * interval '1 h' AS time_limit,
       CASE WHEN random() < 0.8 THEN ceil(cpus * hours * 4000 * random()) * interval '1 s' END AS cpu_time,
       CASE WHEN random() < 0.8 THEN ceil(1024 * memory_gb * random()) END AS max_rss,
       CASE WHEN random() < 0.8 THEN floor(100 * random()) END AS gpu_utilization
FROM (SELECT job_id, 'u' || floor(9 * random()) AS share, random() < 0.9 AS is_over, ceil(16 * random()) AS cpus, ceil(64 * random()) AS memory_gb,
             floor(3 * random()) AS gpus, timestamptz '2026-10-28' + floor(36 * 24 * random()) * interval '1 h' AS started, ceil(99 * random()) AS hours
      FROM generate_series(1, 300) job_id) AS drawn;
ALTER TABLE runs ADD submitted timestamptz;
UPDATE runs SET submitted = started;
CREATE VIEW parts AS
SELECT job_id, share, CASE WHEN share = 'u0' THEN half.parent ELSE 'g' || substr(share, 2)::int % 3 END AS parent, resource, rate * inside AS allocated,
       CASE WHEN ended IS NOT NULL AND used IS NOT NULL THEN rate * inside ELSE 0 END AS measured,
       CASE WHEN ended IS NOT NULL THEN coalesce(used, 0) * inside ELSE 0 END AS used
FROM runs, (VALUES (timestamptz '2026-11-01', timestamptz '2026-11-16', 'g0'), ('2026-11-16', '2026-12-01', 'g1')) AS half (since, until, parent),
     LATERAL (SELECT extract(epoch FROM least(coalesce(ended, '2026-12-09'), until) - greatest(started, since))::float8 / 3600,
                     extract(epoch FROM coalesce(ended, '2026-12-09') - started)::float8) AS t (inside, seconds),
     LATERAL (VALUES ('cpu', cpus, extract(epoch FROM cpu_time) / seconds), ('memory', memory_gb, max_rss / 1024),
                     ('gpu', gpus, gpus * gpu_utilization / 100), ('time', extract(epoch FROM time_limit) / seconds, 1)) AS r (resource, rate, used)
WHERE inside > 0;
SQL
my ($jobs, $tree) = map { scratch("$_.csv") } qw(runs tree);
sql("\\copy runs TO '$jobs' CSV HEADER", "\\copy tree TO '$tree' CSV HEADER");

my @november = (qw(--period 2026-11 --timezone UTC --now 2026-12-09 --shares), $tree);
my @table    = (qw(efficiency --jobs-table runs), @november);

sub only {
    my ($rows, @columns) = @_;
    return [ map { +{ %{$_}{@columns} } } sort { "$a->{name} $a->{resource}" cmp "$b->{name} $b->{resource}" } @{$rows} ];
}

sub expected {
    my ($condition) = @_;
    return selected(<<"SQL");
SELECT name, resource, sum(allocated) AS allocated, sum(measured) AS measured, sum(used) FILTER (WHERE measured > 0) AS used, sum(used) / nullif(sum(measured), 0) AS efficiency,
       sum(greatest(measured - used, 0)) FILTER (WHERE measured > 0) AS unused
FROM parts, unnest(ARRAY[share, parent]) AS name WHERE $condition GROUP BY 1, 2
SQL
}

my @figures = qw(name resource allocated measured used efficiency unused);
my $shares  = rows(@table);
faultless([ differences(map { only($_, @figures) } $shares, expected('true')) ], "a table has plain SQL's figures");
faultless([ differences(map { only($_, @figures) } rows(@table, qw(--under g0)), expected(q{parent = 'g0'})) ], '... and a group those of its time');
{
    local $ENV{PGOPTIONS} = '-c parallel_setup_cost=0 -c min_parallel_table_scan_size=0 -c parallel_leader_participation=off';
    is_deeply(rows(@table), $shares, '... and workers the very same');
}
faultless([ differences(rows('efficiency', '--jobs', $jobs, @november), $shares) ], 'so has its file');
output('load', $jobs);
faultless([ differences(rows('efficiency', @november), $shares) ], '... and that once loaded');

my $worst = rows(@table, qw(--under g0 --resource cpu --worst 5));
faultless([ differences([ map { +{ %{$_}{qw(job_id unused)} } } @{$worst} ], selected(<<'SQL')) ], "the worst jobs are plain SQL's");
SELECT job_id, sum(measured - used) AS unused FROM parts WHERE parent = 'g0' AND resource = 'cpu' GROUP BY 1 ORDER BY 2 DESC LIMIT 5
SQL

# A figure as a sentence or a page has it: to three digits, and a percent to two.
sub shows {
    my ($text, $value) = @_;
    my ($decimals) = $text =~ /[.](\d+)/;
    return abs(($text =~ tr/,%//dr) - $value * ($text =~ /%/ ? 100 : 1)) <= 0.5001 / 10**length($decimals // q{});
}

my $text = output(@table);
my $page = output(@table, qw(--format html));
my @tables = $page =~ m{<tbody>(.*?)</tbody>}sg;
my @texts  = $text =~ /^-+[+].*\n((?:.+\n)+)/mg;
my @said   = $text =~ /^((?:Cpus|Memory|GPUs|Time limits): .*)/mg;
is_deeply([ $page =~ m{<p class="finding">(.*?)</p>}g ], \@said, "the page has the text's sentences");

for my $resource (qw(cpu memory gpu time)) {
    my @own   = sort { $b->{unused} <=> $a->{unused} } grep { $_->{resource} eq $resource } @{$shares};
    my %by    = map { $_->{name} => $_ } @own;
    my @tops  = grep { $_->{depth} == 1 } @own;
    my @order = map { $_->{name} } map { family($_, @own) } @tops;
    my %all;

    for my $top (@tops) { $all{$_} += $top->{$_} || 0 for qw(allocated measured used) }
    is_deeply([ shift(@texts) =~ /^ +(\w+)/mg ], \@order, "$resource: the text has the most waste first");

    my @cells = map { [ grep { length } split /(?:<[^>]*>)+/ ] } grep { /<tr/ } split /\n/, shift @tables;
    is_deeply([ map { $_->[0] } @cells ], \@order, '... and so has the page');
    is(scalar(grep { row_shows($_, $by{ $_->[0] }) } @cells), 12, "... with the rows' figures");

    my @first    = (grep { $_->{depth} == 2 } @own)[ 0 .. 2 ];
    my $sentence = shift @said;
    my @numbers  = $sentence =~ /(?<!\w)(\d[\d,]*(?:[.]\d+)?%?)/g;
    my @meant    = ($all{used} / $all{measured}, $all{measured}, $all{allocated} - $all{measured}, map { @{$_}{qw(unused efficiency)} } @first);
    ok(@numbers == @meant && !grep({ !shows($numbers[$_], $meant[$_]) } keys @meant), '... as has the sentence') || diag($sentence);
    is_deeply([ $sentence =~ /\b(u\d)\b/g ], [ map { $_->{name} } @first ], '... which names the three that left the most');
}

sub family {
    my ($top, @rows) = @_;
    return $top, grep { $_->{parent} eq $top->{name} } @rows;
}

sub row_shows {
    my ($cells, $row) = @_;
    my @columns = qw(unused efficiency measured allocated);
    return !grep { !shows($cells->[ $_ + 1 ], $row->{ $columns[$_] }) } keys @columns;
}

my $of_group = output(@table, qw(--under g0 --resource cpu --format html));
unlike($of_group, qr/\b(?:g[12]|u[124578])\b/, "a group's page names no other");
is_deeply([ ($of_group =~ /<td>(\d+) <small>/g)[ 0 .. 4 ] ], [ map { $_->{job_id} } @{$worst} ], '... and has its worst jobs');
like(output(@table, qw(--format prometheus)), qr/^fairshare_efficiency_ratio[{]share="g0",.*resource="time"[}] 0[.]/m, 'each resource has its metric');

for my $shares_file ($tree, write_file('fixed.csv', 'name,parent,weight', (map { "g$_,,1" } 0 .. 2), map { "u$_,g" . $_ % 3 . ',1' } 0 .. 8)) {
    my @input = (@table[ 0 .. $#table - 1 ], $shares_file);

    output(@input, qw(--split 1 --output), scratch('pages'));
    is(undated(read_file(scratch("pages/$_.html"))) . "\n", undated(output(@input, qw(--format html --under), $_)), "--split has the page of $_")
        for qw(g0 g1 g2);
}
like($of_group, qr/<tr class="leaf">.*?--p:100"/, "the longest bar is a user's");
unlike($of_group, qr/<tr class="branch">.*gauge c4/, '... and a branch has none');

# Cpu, memory, GPUs and time, in percent. Each log is also loaded, twice.
sub percents {
    my @arguments = @_;
    return join q{ }, map { length $_->{efficiency} ? sprintf '%g', 100 * $_->{efficiency} : q{-} } @{ rows('efficiency', qw(--period all), @arguments) };
}

sub has_percents {
    my ($name, $expected, @lines) = @_;
    my $file = write_file('log', @lines);

    is(percents('--jobs', $file), $expected, $name);
    sql('DROP TABLE jobs');
    output('load', $file) for 1, 2;
    is(percents(), $expected, '... and loaded');
    return;
}

my ($start, $end) = (1_793_581_200, 1_793_588_400);
has_percents('cells as people type them', '25 50 12.5', 'job_id;share;cpus;mem;gpus;submit;start;end;CPU time;Peak memory (GB);gpu_util',
    map { "$_->[0];a;4;8G;2;$start;$start;$end;$_->[1]" } [ 1, '02:00:00;4;12,5%' ], [ 2, '7200;4096 MiB;12,5' ], [ 3, 'n/a;-1;' ]);
refuses([ 'efficiency', '--jobs', write_file('bad.csv', 'share,cpus,start,end,cpu_time', "a,4,$start,$end,lots") ], qr/line 2, column cpu_time: "lots"/, 'a cell that is none');
refuses([ @table, qw(--resource billing) ], qr/cpu, memory, gpu and time/, 'another resource');

# Jobs of two hours with 4 cpus, 8 GiB and 2 GPUs, each by its status and its three cells of use.
sub own_lines {
    my @jobs = @_;
    return 'job_id,share,cpus,mem,gpus,submit,start,end,status,cpu_time,max_rss,gpu_util', map { "$_,a,4,8G,2,$start,$start,$end,$jobs[$_]" } keys @jobs;
}
has_percents('a node that failed',                    '- - -',       own_lines('node_fail,0,1G,0', 'NF,60,1G,5'));
has_percents('a cpu time of 0 with nothing else',     '- - -',       own_lines('completed,00:00:00,,', 'completed,0,0,'));
has_percents('NaN, as a table exports it',             '- - -',       own_lines('completed,NaN,nan,NaN'));
has_percents('a cpu time of 0 beside a peak',         '0 25 -',      own_lines('completed,0,2G,'));
has_percents('figures that cannot be true',           '- - -',       own_lines('completed,7200000,16000000,180'));
has_percents('figures that are high but can be true', '200 200 100', own_lines('completed,57600,16G,101'));
like(
    fairshare('efficiency', '--jobs', write_file('high.csv', own_lines('completed,1,1,1', 'completed,7200000,16000000,180')))->{err},
    qr/line 3: 1 job not measured for cpus.*for GPUs.*for memory/s,
    'those that cannot are told of'
);
sql('DROP TABLE jobs');
output('load', write_file('over.csv', own_lines("completed,$_,,"))) for 7200, '00:00:00';
is(percents(), '25 - -', 'a later 0 does not replace a cpu time');

my @overuse = ('--jobs', write_file('overuse.csv', own_lines('completed,7200,,', 'completed,288000,,')));
is(column(rows(qw(efficiency --resource cpu), @overuse), 'unused')->{a}, 6, "one job's overuse does not make up for another's waste");
like(output(qw(report --period all --format html), @overuse), qr/6 core-hours held and not used, or 38%/, '... on the page of a report either');

# 0.85 may be a fraction or a percentage: the heading says which, or a larger figure anywhere in the column.
for (
    [ 'gpu_util',          'unclear', 0,     0.5,  1 ],
    [ 'gpu_util',          20,        0,     0.5,  59.5 ],
    [ 'gpu_util',          1,         (0.5) x 1980, (50.5) x 20 ],
    [ 'gpu_util',          0,         0,     0 ],
    [ 'gpu_util',          0.5,       '0.5%' ],
    [ 'gpu_util_fraction', 50,        0,     0.5,  1 ],
    [ 'GPU util (%)',      0.5,       0,     0.5,  1 ],
    )
{
    my ($heading, $expected, @cells) = @{$_};
    my $file = write_file('gpus.csv', "job_id,share,cpus,gpus,submit,start,end,$heading", map { "$_,a,4,2,$start,$start,$end,$cells[$_]" } keys @cells);
    my $type = $cells[0] =~ /%/ ? 'text' : 'float8';
    my $name = "$heading with " . @cells . " figures up to $cells[-1]";

    sql('DROP TABLE IF EXISTS jobs, of_gpus', qq{CREATE TABLE of_gpus (job_id text, share text, cpus int, gpus int, submit int, start int, "end" int, "$heading" $type)},
        "\\copy of_gpus FROM '$file' CSV HEADER");
    is(scalar(fairshare('load', $file)->{err} =~ /fractions or percentages/), $expected eq 'unclear', "$name: load warns only if that is unclear");
    for my $source ([ '--jobs', $file ], [qw(--jobs-table of_gpus)], []) {
        my $run = fairshare(qw(efficiency --period all --resource gpu --format csv), @{$source});
        my $efficiency = csv_rows($run->{out})->[0]{efficiency};

        is(length $efficiency ? sprintf('%.2f', 100 * $efficiency) + 0 : 'unclear', $expected, "... the efficiency from @{$source}");
        like($run->{err}, qr/column gpu_util is not read.*gpu_util_fraction/, '... and why') if $expected eq 'unclear' && @{$source};
    }
}

# Only efficiency fails for a cell of use.
for my $cells ('"1,234",,', ',"1.5,2.5",', '1e400,,"5 5"') {
    my $file = write_file('unclear.csv', own_lines("completed,$cells"));

    sql('DROP TABLE jobs');
    output('load', $file);
    is(sql('SELECT num_nulls(used_cpu_seconds, used_memory_bytes, used_gpu_percent) FROM jobs'), 3, "load takes $cells as not known");
    like(output(qw(report --period all --format html --jobs), $file), qr/used 8 core-hours/, '... a page is made');
    refuses([ 'efficiency', '--jobs', $file ], qr/line 2, column/, '... and efficiency names the cell');
}
like(output(qw(report --period all --format html --jobs), write_file('marks.csv', 'share,cpus,start,end,cpu_time', qq{a,1.500,$start,$end,"7,5"})),
    qr/used 3 core-hours/, 'its decimal mark has no say in other columns');
has_percents('a mark that a later cell of use explains', '25 - -', own_lines('completed,"7,200",,', 'completed,7200.0,,'));

my $page_of_odd = q{SELECT fairshare_page('report', 'odd', period => '2026-11') ~ 'used 24 core-hours'};
sql(q{CREATE TABLE odd AS SELECT 'a' AS share, 1 AS cpus, date '2026-11-02' AS started, date '2026-11-03' AS ended, 1e400 AS cpu_time});
is(sql($page_of_odd), 't', "a table's number beyond all range fails no page");
is(sql('UPDATE odd SET cpu_time = 21600.0', q{SELECT used FROM fairshare_efficiency('odd', period => '2026-11')}), 6, '... while one within it counts');
is(sql('ALTER TABLE odd ALTER cpu_time TYPE money USING 1', $page_of_odd), 't', '... nor does a type that is no number');
sql('ALTER TABLE odd ALTER cpu_time TYPE int USING 1', "CREATE ROLE reader_$$", "GRANT SELECT (share, cpus, started, ended) ON odd TO reader_$$");
is(sql("SET ROLE reader_$$", $page_of_odd, q{SELECT measured FROM fairshare_efficiency('odd', period => '2026-11')}), "t\n0", 'a column of use that may not be read is not measured');
sql("DROP OWNED BY reader_$$", "DROP ROLE reader_$$");

my $pbs = "user=ann queue=q ctime=$start start=$start Resource_List.ncpus=4 Resource_List.mem=8gb Resource_List.walltime=04:00:00";
my $pbs_end = "11/02/2026 03:00:00;E;1.s;$pbs end=$end Exit_status=0 resources_used.cput=02:00:00 resources_used.mem=2097152kb";
has_percents('PBS', '25 25 50', "$pbs_end resources_used.walltime=02:00:00");
has_percents('PBS, with figures that a node got wrong', '- - 50', $pbs_end =~ s/(?:cput|used[.]mem)=\K/-/gr);
has_percents('PBS, suspended for half the time', '50 25 25',
    "11/02/2026 01:00:00;S;1.s;$pbs", '11/02/2026 01:30:00;z;1.s;', '11/02/2026 02:30:00;r;1.s;', "$pbs_end resources_used.walltime=01:00:00");

sub grid_line {
    my ($task, $cpu, $memory) = @_;
    return "q:n1:staff:ann:sim:1:sge:0:$start:$start:$end:0:0:7200" . ':0' x 17 . ":lab:d:mpi:4:0:$cpu:0:0:-l h_rt=14400,h_vmem=2G -pe mpi 4:0:$task:$memory:0:0";
}
has_percents('Grid Engine', '25 25 50', grid_line('NONE', 7200, 2**31));
has_percents('Grid Engine, with a record for each task', '50 50 50', grid_line('1.n2', 14_000, 3 * 2**30), grid_line('NONE', 400, 2**30));
has_percents('Grid Engine, which measured nothing', '- - 50', grid_line('NONE', 0, 0));

sub lsf_line {
    my ($times, $memory) = @_;
    return qq{"JOB_FINISH" "6.0" $end 11 1001 0 4 $start 0 0 $start "ann" "q" "rusage[mem=8GB]" "" "" "h" "w" "" "" "" "f" 0 1 "4*n1" 64 1.0 "a" "b" $times}
        . ' 0' x 17 . qq{ "" "lab" 0 4 "" "" 0 $memory 0};
}
has_percents('LSF', '25 25', lsf_line('7000.0 200.0', 2**21));
has_percents('LSF, which measured nothing', '- -', lsf_line('-1 -1', 0));

has_percents(
    'HTCondor', '25 25 75',
    'ClusterId = 1', 'ProcId = 0', 'Owner = "ann"', 'JobStatus = 4', "QDate = $start", "JobCurrentStartDate = $start", "CompletionDate = $end",
    'RequestCpus = 4', 'RequestMemory = 8192', 'RequestGPUs = 2', 'RemoteUserCpu = 7000.0', 'RemoteSysCpu = 200.0', 'GPUsAverageUsage = 1.5',
    'MemoryUsage = ((ResidentSetSize + 1023) / 1024)', 'ResidentSetSize = 2500000', 'ResidentSetSize_RAW = 2097152', '*** end'
);

# RemoteUserCpu is of the last run alone, but for the checkpoints of the standard universe.
for ([ 5, 25 ], [ 1, q{-} ]) {
    my ($universe, $expected) = @{$_};
    my $first = $start - 7200;

    has_percents(
        "HTCondor, a second run in universe $universe", $expected,
        'ClusterId = 1', 'ProcId = 0', 'Owner = "ann"', 'JobStatus = 4', "JobUniverse = $universe", "QDate = $first", "JobStartDate = $first",
        "JobCurrentStartDate = $start", "CompletionDate = $end", 'RemoteWallClockTime = 14400', 'RequestCpus = 4', 'RemoteUserCpu = 7200.0', '*** end'
    );
}

done_testing();
