#!/usr/bin/perl
# After a load of a site, the database answers as the snapshot does; and it stays right as later loads come.
use strict;
use warnings;

use JSON::PP qw(encode_json);
use Test::More;

use Fairshare::Rows qw(differences faultless);
use Fairshare::Test qw(run fairshare output csv_rows rows column refuses sql scratch write_file read_file);

my $real    = 'test/data/slurm-site';
my ($taken) = read_file("$real/time.txt") =~ /(\d+)/;
my $fields  = 'JobID|JobIDRaw|User|Account|State|Submit|Start|End|Elapsed|AllocCPUS';

# The function, and the command's line.
my @forms = (
    [ report  => 'report' ],
    [ report  => 'report --resource cpu,gpu,billing --by partition' ],
    [ report  => 'report --period all --resource billing' ],
    [ report  => 'report --period 2026-12 --resource cpu,gpu --by qos' ],
    [ report  => 'report --period today --under physics' ],
    [ history => 'history --bucket 10min --resource billing' ],
    [ budget  => 'budget' ],
    [ waits => 'waits --by partition' ],
    [ queue => 'queue' ],
    [ replay => 'replay' ],
    [ replay_nodes => 'replay --on-nodes' ],
    [ tune => 'tune --target physics=35' ],
    [ check   => 'check' ],
    [ check   => 'check --resource cpu,gpu --fraction 1' ],
);

sub function_rows {
    my ($function, $line) = @_;
    my %options;

    while ($line =~ /--([\w-]+)(?: (?!--)(\S+))?/g) {
        my ($key, $value) = ($1, $2);
        $options{ $key =~ tr/-/_/r } = $value // \1;
    }
    my $query = sprintf q{SELECT * FROM fairshare_%s(options => '%s')}, $function, encode_json(\%options);
    return csv_rows(run(qw(psql -Xq --csv -c), $query)->{out});
}

# A copy of the site with a grant, as it would be some seconds later. `$edit` may change each file's text in $_.
sub copy_of_site {
    my ($name, $seconds, $edit) = @_;
    for my $file (map { s{.*/}{}r } glob "$real/*.{txt,psv}") {
        local $_ = $file eq 'time.txt' ? $taken + $seconds : read_file("$real/$file");
        s/^( physics(?:[|][^|]*){9}[|])/${1}cpu=900000/m if $file eq 'sshare.psv';
        $edit->($file) if $edit;
        chomp;
        write_file("$name/$file", $_);
    }
    return scratch($name);
}

# A caveat names the table where it would name sacct's file, and a page says what it was made from.
sub text {
    my @arguments = @_;
    return output(@arguments) =~ s/\S*sacct[.]psv(, line \d+( and later)?)?/jobs/gr =~ s/Made at .*//r;
}

sub kinds { return sql(q{SELECT string_agg(kind, ' ' ORDER BY kind) FROM jobs_site}) }

my $site = copy_of_site('site', 0);
sql("CREATE ROLE reader_$$", "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO reader_$$");
output('load', '--site', $site);
for (@forms) {
    my ($function, $line) = @{$_};
    my @line     = split q{ }, $line;
    my $expected = rows(@line, '--site', $site);
    my @columns  = keys %{ $expected->[0] };
    my $as_in_psql = [ map { +{ map { s/^(t)rue$|^(f)alse$/$+/r } %{$_} } } @{$expected} ];

    is_deeply(rows(@line), $expected, "$line: from the database");
    is(text(@line), text(@line, '--site', $site), "$line: its text");
    faultless([ differences([ map { +{ %{$_}{@columns} } } @{ function_rows($function, $line) } ], $as_in_psql) ], "$line: from SQL");
}
for my $line ('fit', 'why 33_4', 'why ecology/gilo --versus vision/hask', 'report --period all --format html') {
    is(text(split q{ }, $line), text(split(q{ }, $line), '--site', $site), $line);
}
{
    local $ENV{PGOPTIONS} = "-c role=reader_$$";
    my $result = fairshare(qw(report --format csv));
    like($result->{err}, qr/you may not read jobs_site/, 'default privileges do not open the queue, and the answer says what it lacks');
    is(column(csv_rows($result->{out}), 'pledged')->{root}, 264, '... and is that of the tables');
}
sql("DROP OWNED BY reader_$$", "DROP ROLE reader_$$");

my @second = ('load', '--site', copy_of_site('second', 0, sub { s/^(ClusterName *= )\w+/${1}birch/m }), qw(--jobs-table birch));
like(fairshare(@second, @{$_})->{err}, qr/those of the cluster "alder"/, "a second cluster leaves the first one's tables: @{$_}")
    for [], [qw(--nodes-table birch_nodes)];
is(fairshare(@second, qw(--nodes-table birch_nodes --shares-table birch_shares))->{status}, 0, '... and takes its own');

# A snapshot that was made by hand has times without a zone.
is_deeply(
    rows(qw(report --timezone Asia/Tokyo --period all)),
    rows(qw(report --period all)),
    'the zone of a later question moves no job'
);

my $drained = copy_of_site('drained', 600, sub { s/^(NodeName=c01 .*? State=)\S+/$1IDLE+DRAIN/m });
my $history = q{SELECT string_agg(concat_ws(' ', name, state, extract(epoch FROM valid_from)::bigint, '-', extract(epoch FROM valid_to)::bigint), ', '
    ORDER BY valid_from NULLS FIRST) FROM nodes_history WHERE coalesce(valid_from, valid_to) IS NOT NULL};
my $later = $taken + 600;
output('load', '--site', $_) for copy_of_site('busy', 300, sub { s/State=(MIXED|ALLOCATED) /State=IDLE /g }), $drained, $drained;
is(sql($history), "c01 - $later, c01 IDLE+DRAIN $later -", 'the history has a node that closes, and not how busy each was');
output('load', '--site', $site);
is(output('report'), output('report', '--site', $drained), 'an older snapshot does not replace a later one');
is(sql(q{SELECT state FROM nodes WHERE name = 'c01'}), 'IDLE+DRAIN', '... nor its nodes');

output('load', '--nodes', write_file('nodes.csv', 'name,cpu,memory', 'big,1000,1T'));
is(column(rows('report'), 'pledged')->{root}, 1000, "nodes that are loaded later come before the site's");
output('load', '--shares', write_file('tree.csv', 'name,parent,weight', 'all,,1'));
is(rows('report')->[0]{name}, 'all', '... and so do shares');

is(scalar @{ rows('budget') } > 0, 1, "the site's limits are still the grants");
sql(q{CREATE TABLE grants AS SELECT 'all' AS share, 77 AS amount});
is_deeply(column(rows('budget'), 'granted'), { all => 77 }, '... unless there is a table of them');

my $all = kinds();
output('load', write_file('early.psv', $fields, '9001|9001|u|a|COMPLETED|1700000000|1700000000|1700003600|01:00:00|4'));
is(kinds(), $all, 'jobs that were over before leave the queue');
output('load', write_file('late.psv', $fields, "9002|9002|u|a|RUNNING|@{[ $taken + 9000 ]}|@{[ $taken + 9000 ]}|Unknown|01:00:00|7"));
is(kinds(), 'assoc config grants nodes partitions qos', 'later ones leave only the settings');
is(column(rows('report'), 'executing')->{'a/u'}, 7, '... and the present is that of the table');
output('load', '--site', $site);
is(column(rows('report'), 'executing')->{'a/u'}, 7, '... also after an older snapshot');

my $hidden = copy_of_site('hidden', 0);
write_file('hidden/hidden.txt', 'scontrol-jobs-detail.txt', 'sacct.psv');
output(qw(load --jobs-table partial --site), $hidden);
like(fairshare(qw(check --jobs-table partial))->{err},   qr/hides other users' running and waiting jobs/, 'what Slurm hid of the queue is said again');
like(fairshare(qw(history --jobs-table partial))->{err}, qr/hides other users' past jobs/,                '... and of the past');

# Loads that follow a cluster: the windows join, and the clock says what yesterday is.
my $time = time;
my @own  = qw(--jobs-table followed --timezone UTC);
for my $ends ([ 100, 80 ], [ 90, 72 ]) {
    my ($from, $to) = map { $time - 3600 * $_ } @{$ends};
    my $folder = copy_of_site('followed', $to - $taken, sub { s/\n.*//s if $_[0] eq 'sacct.psv' });
    write_file('followed/window.txt', "$from $to");
    output('load', '--site', $folder, @own);
}
is(sql(q{SELECT encode(content, 'escape') FROM followed_site WHERE kind = 'window'}), sprintf("%d %d\n", $time - 360_000, $time - 259_200), 'windows that meet are one');
sql(q{UPDATE followed_site SET loaded = loaded - interval '72 hours'});
like(fairshare('check', @own)->{err}, qr/since when the site has not been loaded/, 'check says that loads have stopped');
like(fairshare(qw(report --period yesterday), @own)->{err}, qr/do not cover the period yesterday: they are known only until/, "yesterday is the clock's");

sql('DROP TABLE followed');
output('load', scratch('early.psv'), @own);
is(sql('SELECT count(*) FROM followed_site'), 0, 'a new table does not get the site of one that was dropped');
sql('CREATE TABLE taken_site ()');
refuses([ qw(load --jobs-table taken --site), $site ], qr/taken_site, which exists already/, "a user's table of that name is left alone");

done_testing();
