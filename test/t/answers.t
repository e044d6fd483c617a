#!/usr/bin/perl
# Each answer's function gives the rows that the command prints, from a file, a snapshot and their tables.
use strict;
use warnings;

use JSON::PP qw(encode_json);
use Test::More;

use Fairshare::Clock   qw(ZONE wall);
use Fairshare::Rows    qw(differences faultless);
use Fairshare::Site    qw(odd_jobs random_site seed);
use Fairshare::Sources qw(arguments provide);
use Fairshare::Test    qw(csv_rows rows run sql);

# The function, the command's line, and the parts that it takes beside the jobs.
my @forms = (
    [ report  => 'report',                                               'shares nodes' ],
    [ report  => 'report --resource cpu,gpu,memory --by partition',      'shares nodes' ],
    [ report  => 'report --period 2026-10 --depth 2',                    'shares nodes' ],
    [ report  => 'report --period 2026-10 --resource cpu,gpu --by qos',  'shares nodes' ],
    [ report  => 'report --period 2026-10 --under physics --capacity 9', 'shares nodes' ],
    [ report  => 'report --period 2026-10-20 --compare 2026-10-05',     'shares nodes' ],
    [ waits   => 'waits --period 2026-10 --by size --bucket 1week',      'shares' ],
    [ history => 'history --period 30d --bucket 2days --resource gpu',   'shares nodes' ],
    [ waits   => 'waits --period 2026-10 --by partition',                'shares' ],
    [ waits   => 'waits --period 30d --under physics',                   'shares' ],
    [ efficiency => 'efficiency --period 2026-10 --by partition', 'shares' ],
    [ worst      => 'efficiency --period 30d --under physics --worst 5', 'shares' ],
    [ check   => 'check --fraction 1 --resource cpu,gpu',                'shares nodes' ],
    [ budget  => 'budget',                                               'shares grants' ],
    [ budget  => 'budget --lookback 3d --before 1year --depth 2',        'shares grants' ],
    [ invoice => 'invoice --period 2026-10',                             'shares prices' ],
    [ invoice => 'invoice --period 30d --under science --depth 3',       'shares prices' ],
    [ fit      => 'fit',                                                 'nodes' ],
    [ queue    => 'queue',                                               'shares nodes' ],
    [ queue    => 'queue --under physics --policy conservative',         'shares nodes' ],
    [ backtest => 'queue --backtest --period 2026-10',                   'shares nodes' ],
    [ replay       => 'replay --cpus 32 --shares-table shares --period 2026-10',        'shares' ],
    [ replay_nodes => 'replay --on-nodes --by partition --policies easy,fcfs',          'shares nodes' ],
    [ replay_nodes => 'replay --add-nodes 1:g01 --instead-of c01 --remove-nodes 2:c01', 'shares nodes' ],
    [ tune         => 'tune --target fluids=30 --period 2026-10-10..2026-10-20',        'shares nodes' ],
);

# Every word of the line that begins with -- is a key of the options, and the next its value.
sub function_rows {
    my ($function, $line, $site) = @_;
    my %options = (timezone => ZONE, now => wall($site->{now}));

    while ($line =~ /--([\w-]+)(?: (?!--)(\S+))?/g) {
        my ($key, $value) = ($1, $2);
        $options{ $key =~ tr/-/_/r } = $value // \1;
    }
    my $query  = sprintf q{SELECT * FROM fairshare_%s(options => '%s')}, $function, encode_json(\%options);
    my $result = run(qw(psql -Xq --csv -v ON_ERROR_STOP=1 -c), $query);
    diag($result->{err}) if $result->{status};
    return csv_rows($result->{out});
}

# The function has all columns, and the CSV those of its options. A spreadsheet's guard is only in the CSV.
sub as_printed {
    my ($rows, $printed) = @_;
    my @columns = keys %{ $printed->[0] // {} };
    return [ map { +{ %{$_}{@columns} } } @{$rows} ], [ map { +{ map { s/^'(?=[-=+@])//r =~ s/^(?|(t)rue|(f)alse)$/$1/r } %{$_} } } @{$printed} ];
}

sub command_rows {
    my ($provided, $line, $parts) = @_;
    local $ENV{PGOPTIONS} = "-c search_path=$provided->{schema},public";
    $line =~ s/ --shares-table shares// if $provided->{jobs};
    return rows(split(q{ }, $line), arguments($provided, split q{ }, "zone now $parts jobs"));
}

my $site = random_site(seed => seed(), jobs => 120, several => 1, strays => 1);
push @{ $site->{jobs} }, odd_jobs(@{ $site->{jobs} });

for my $setting ([ 'plain table', 'dated', 'CSV' ], [ 'loaded CSV', 'plain', 'CSV' ], [ 'loaded snapshot', 'plain', 'snapshot' ]) {
    my ($of_tables, $tree, $of_files) = @{$setting};
    my ($tables, $files) = map { provide($_, $site, $tree) } $of_tables, $of_files;
    local $ENV{PGOPTIONS} = "-c search_path=$tables->{schema},public";

    sql('CREATE TABLE grants (share text, resource text, amount numeric, "from" text, "to" date)',
        "\\copy grants FROM '$tables->{grants}[1]' CSV HEADER");
    sql('CREATE TABLE prices (resource text, price numeric, partition text, "from" date)', "\\copy prices FROM '$tables->{prices}[1]' CSV HEADER");
    for my $form (@forms) {
        my ($function, $line, $parts) = @{$form};
        my $rows = function_rows($function, $line, $site);

        faultless([ differences(as_printed($rows, command_rows($tables, $line, $parts))) ], "$of_tables: $line");
        faultless([ differences(as_printed($rows, command_rows($files, $line, $parts))) ], "$of_files: $line");
    }
}

sql(
    'CREATE TABLE shares AS SELECT * FROM (VALUES (\'a\', NULL, 1), (\'b\', NULL, 3)) v (name, parent, weight)',
    'CREATE TABLE runs (id integer, share text, cores integer, started timestamptz, ended timestamptz)',
    q{INSERT INTO runs VALUES (1, 'a', 2, '2026-11-01', '2026-11-02'), (2, 'b', 1, '2019-01-02', '2019-01-01'), (3, 'b', 1, '2026-11-30', 'epoch')},
);
my $november = q{jobs => 'runs', period => '2026-11', options => '{"now": "2026-12-01", "timezone": "UTC", "capacity": 4}'};
is(sql('SET client_min_messages = error', "SELECT name, executing, pledged, resource, unit FROM fairshare_report($november)"),
    "a|48|720|cpu|core-hours\nb|24|2160|cpu|core-hours", 'a row outside the period stops nothing, and an end of 0 is none');
is(sql('SET client_min_messages = error', q{SET timezone = 'Asia/Tokyo'}, "SELECT FROM fairshare_report($november)", 'SHOW timezone'),
    'Asia/Tokyo', 'the zone is that of the session again afterwards');

for (
    [ q{jobs => 'runs', period => '2019'},                                     qr/runs, job 2: a run ends at/ ],
    [ q{options => '{"capacty": 1}'},                                          qr/unknown option "capacty"/ ],
    [ q{options => '{"before": "30d"}'},                                       qr/"before" is not for report, but for budget/ ],
    [ q{options => '{"jobs": "jobs.csv"}'},                                    qr/only for the command/ ],
    [ q{depth => 1, options => '{"depth": 2}'},                                qr/"depth" is given twice/ ],
    [ q{depth => 0},                                                           qr/not a whole number from 1/ ],
    [ q{},                                                                     qr/no table or view "jobs"/ ],
    [ q{jobs => 'runs', options => '{"column": {"amount": "cpus"}}'},          qr/no column "cpus"/ ],
    [ q{jobs => 'runs', shares => 'runs'},                                     qr/no columns "parent" and "weight"/ ],
    )
{
    my ($arguments, $pattern) = @{$_};
    like(run(qw(psql -X -c), "SELECT * FROM fairshare_report($arguments)")->{err}, $pattern, "refused: $arguments");
}

for my $call (q{fairshare_survey('{}', 1)}, q{fairshare_survey(NULL, 1)}, q{fairshare_take('a', 'b', true)}, 'fairshare_reply()') {
    like(run(qw(psql -X -c), "SELECT $call")->{err}, qr/^ERROR/, "$call is an error out of place");
}

done_testing();
