#!/usr/bin/perl
# Answers from stored timelines equal those from the jobs, or say why there are none. TEST_SEED chooses other jobs.
use strict;
use warnings;

use Test::More;

use Fairshare::Clock   qw(ZONE wall);
use Fairshare::Site    qw(odd_jobs random_site seed);
use Fairshare::Slurmdbd qw(copy_tables make_views);
use Fairshare::Sources qw(provide);
use Fairshare::Test    qw(column csv_rows fairshare near output refuses run sql);

my $quiet = 'SET client_min_messages = error';

sub fails {
    my ($query, $pattern, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return like(run(qw(psql -Xc), $query)->{err}, qr/ERROR: .*$pattern/, $name);
}

# Summer time ends on 25 October.
my @forms = (
    'report --period 2026-10',
    'report --period 2026-10 --resource cpu,gpu,memory',
    'report --period 2026-10-25 --resource gpu --under science',
    'report --period 2026-10 --resource cpu,gpu --under physics',
    'report --period 2026-10 --under engineering --depth 2 --partition large',
    'report --period last-week --by partition',
    'history --period 2026-10',
    'history --period 2026-10 --under engineering --resource cpu,gpu',
    'history --period 2026-10 --under science --depth 2 --bucket 1week --capacity 100',
    'history --period 2026-10-24T05:00..2026-10-26T07:00 --bucket 5hours --under physics',
    'history --period 2026-10 --bucket 1month --under robotics --resource memory --by partition',
);

for my $setting ([ 'plain table', 'plain' ], [ 'plain table', 'dated' ], [ 'loaded CSV', 'dated' ], [ 'loaded snapshot', 'plain' ]) {
    my ($source, $tree) = @{$setting};
    my $site = random_site(seed => seed(), jobs => 150, several => 1, strays => 1);

    push @{ $site->{jobs} }, odd_jobs(@{ $site->{jobs} }) if $source eq 'plain table';

    my $schema = provide($source, $site, $tree)->{schema};
    my $now    = wall($site->{now});
    my @when   = ('--timezone', ZONE, '--now', $now);
    local $ENV{PGOPTIONS} = "-c search_path=$schema,public -c timezone=" . ZONE;

    sql($quiet, <<"SQL");
CREATE TABLE timelines AS
SELECT * FROM fairshare_timeline(period => 'all', resource => 'cpu,gpu,memory', options => '{"bucket": "1 hour", "now": "$now"}')
ORDER BY random()
SQL
    is(sql('SELECT max(upper(during))::date FROM timelines'), '2026-11-03', "$source: a day that is not over has no row");
    for my $form (@forms) {
        my @command = (split(q{ }, $form), @when, qw(--format csv));
        is(output(@command, qw(--jobs-table timelines)), output(@command), "$source, tree $tree: $form");
    }
    next if $source ne 'plain table';

    # Without these columns, a page of the jobs has no waits either.
    sql('CREATE VIEW runs AS SELECT share, partition, cpus, started, ended, status FROM jobs');
    for my $form ('report', 'history --under science', 'report --under physics --bucket 1week') {
        my @command = (split(q{ }, $form), @when, qw(--period 2026-10 --format html --jobs-table));
        my @parts   = map { [ output(@command, $_) =~ m{<(?:table|svg).*?</(?:table|svg)>}gs ] } qw(timelines runs);
        ok(@{ $parts[0] } > 1, "tree $tree, the page of $form has figures");
        is_deeply($parts[0], $parts[1], '... which are those of the jobs');
    }
}

{
    local $ENV{PGOPTIONS} = '-c search_path=views,public -c timezone=UTC';

    sql('CREATE SCHEMA views');
    copy_tables('test/data/slurm-26/slurmdbd', 'slurm');
    make_views(schema => 'slurm', cluster => 'larch');
    sql($quiet, <<'SQL');
CREATE TABLE timelines AS SELECT * FROM fairshare_timeline(resource => 'cpu,gpu', options => '{"bucket": "30 min", "now": "2027-01-01"}')
SQL
    for my $form ('history --bucket 30min', 'history --bucket 1h --resource gpu --under neuro') {
        my @command = (split(q{ }, $form), qw(--period 2026-12-31 --now 2027-01-01 --format csv));
        is(output(@command, qw(--jobs-table timelines)), output(@command), "slurmdbd's views: $form");
    }
}

{
    local $ENV{PGOPTIONS} = '-c search_path=loaded,public -c timezone=UTC';
    my @command = qw(history --period 2026-12-31T11:55..2026-12-31T12:00 --bucket 1h --resource billing --format csv);

    sql('CREATE SCHEMA loaded');
    output(qw(load --site test/data/slurm-26/past));
    is(sql($quiet, q{SELECT count(*) FROM fairshare_timeline(options => '{"now": "2027-01-05"}')}), 0, 'a day that no load has reached has no row');
    sql($quiet, <<'SQL');
CREATE TABLE timelines AS
SELECT 'billing' AS resource, share_timeline_agg('root', '2026-01-01', NULL, 1, '[2026-12-31,2027-01-01)', '1 min') AS timeline
SQL
    my ($stored, $of_jobs) = map { column(csv_rows(output(@command, '--jobs-table', $_)), 'pledged') } qw(timelines jobs);
    cmp_ok($stored->{root}, '>', 1, "a loaded site's weights say what its nodes are worth");
    near($stored->{root}, $of_jobs->{root}, '... as for its jobs');
}

local $ENV{PGOPTIONS} = '-c timezone=UTC';
sql($quiet, <<'SQL');
CREATE TABLE shares (name, parent, weight) AS VALUES ('a', NULL, 1), ('b', NULL, 3);
CREATE TABLE jobs (share, cpus, gpus, started, ended) AS
VALUES ('a', 2, 1, timestamptz '2021-01-01 12:00', timestamptz '2021-01-02 06:00'), ('b', 1, 0, '2021-01-04', '2021-01-05');
CREATE TABLE nights AS SELECT * FROM fairshare_timeline(period => '2021-01-01..2021-01-05', resource => 'cpu,gpu');
CREATE VIEW gpus AS SELECT * FROM nights WHERE resource = 'gpu';
CREATE VIEW bare AS SELECT timeline FROM gpus;
CREATE VIEW gap AS SELECT * FROM nights WHERE lower(during) <> '2021-01-03';
CREATE VIEW twice AS TABLE nights UNION ALL SELECT * FROM nights WHERE lower(during) = '2021-01-02';
CREATE VIEW shards AS TABLE nights UNION ALL TABLE nights;
CREATE VIEW overlap AS TABLE nights UNION ALL SELECT '[2021-01-01,2021-01-05)', resource, unit, sum(timeline) FROM nights GROUP BY 2, 3;
CREATE VIEW shifted AS SELECT tstzrange(lower(during), upper(during) + '1 h') AS during, timeline FROM gpus;
CREATE TABLE weighed AS SELECT * FROM fairshare_timeline(period => '2021-01-01..2021-01-03', options => '{"unit": "HS23"}');
CREATE VIEW mixed AS TABLE weighed UNION ALL SELECT * FROM nights WHERE lower(during) >= '2021-01-03';
CREATE VIEW by_hand AS
SELECT during, (SELECT share_timeline_agg(share, started, ended, cpus, during, '24 h') FROM jobs WHERE tstzrange(started, ended) && during)
FROM gpus;
CREATE TABLE moved (name, parent, weight, valid_from) AS VALUES ('a', NULL, 1, NULL), ('a', NULL, 2, timestamptz '2021-01-02 03:00');
SQL

sub used {
    my ($arguments) = @_;
    return sql($quiet, "SELECT string_agg(executing || ' ' || unit, ', ' ORDER BY name, resource) FROM fairshare_report($arguments)");
}

sub warning_of {
    my @arguments = @_;
    return fairshare(@arguments)->{err};
}

is(used(q{'nights'}),                    '36 core-hours, 24 core-hours', 'without a period, a report is of all timelines');
is(used(q{'nights', resource => 'gpu'}), '18 GPU-hours, 0 GPU-hours',    'each resource has its rows');
is(used(q{'bare'}),                      '18 unit-hours, 0 unit-hours',  'a table that does not say what it counts has no unit');
is(used(q{'weighed'}),                   '36 HS23-hours, 0 HS23-hours',  'a unit is kept');
is(used(q{'shards'}),                    '72 core-hours, 48 core-hours', 'the rows of one period add up');
is(used(q{'by_hand'}),                   '36 unit-hours, 24 unit-hours', 'a timeline of no runs is idle in the period of its row');
is(used(q{'gap', period => '2021-01-02'}), '12 core-hours, 0 core-hours', 'a gap outside the period does no harm');
is(sql($quiet, qq{SELECT string_agg(name || used || '/' || pledged, ' ') FROM fairshare_history('$_', period => '2021-01-03', options => '{"capacity": 4}')}),
    'a0/24 b0/72', "an idle day has rows, from $_")
    for qw(jobs nights);
is(sql($quiet, q{SELECT string_agg(name, ' ') FROM fairshare_report('nights', 'moved', period => '2021-01-04')}), 'a b', 'a stray has its row');

is(sql($quiet, q{SELECT used FROM fairshare_utilization('gap', options => '{"now": "2021-02-03"}')}), 24, '... nor one before the last 30 days');

sql($quiet, q{CREATE TABLE wide AS SELECT * FROM fairshare_timeline(period => '2020-12-01..2021-02-01')});
my %previous = ('2020-12' => q{}, '2020-12-31' => q{}, '2021-01-02' => 12, '2021-01-03' => 0, '2021-01-05' => q{});
is(sql($quiet, qq{SELECT sum(previous) FROM fairshare_report('wide', period => '2021-01-04', options => '{"compare": "$_"}')}),
    $previous{$_}, "of $_, the use is known only between the first and the last")
    for sort keys %previous;

my @lately = qw(history --jobs-table nights --period this-month --now 2021-01-07 --format);
like(warning_of(@lately, 'csv'), qr/the timelines end at 2021-01-05/, 'a period that is not over ends with the timelines');
unlike(output(@lately, 'csv'), qr/2021-01-05/, '... and has no zeros after them');
like(output(@lately, 'prometheus'), qr/^fairshare_data_age_seconds\S* 172800$/m, '... whose end is the age of the data');
like(output(@lately, 'html'), qr/<svg/, 'a page of a few days takes the buckets that are stored');
like(warning_of(qw(report --jobs-table twice)), qr/there are 1 from 2021-01-01.* but 2 from 2021-01-02/, 'a night that is there twice is told');
is(warning_of(qw(report --jobs-table shards)), q{}, '... but not those of shards');

my %refused = (
    q{'gap'}                                             => 'no timeline covers the time from 2021-01-03\S* to 2021-01-04',
    q{'nights', period => '2021-01'}                     => 'no timeline covers the time from 2021-01-05\S* to 2021-02-01',
    q{'nights', period => '2020-12-31..2021-01-02'}      => 'no timeline covers the time from 2020-12-31',
    q{'nights', period => '2020'}                        => 'nights has no timeline of the time',
    q{'nights', period => '2021-01-01T05:00..2021-01-03'} => 'an edge at 2021-01-01T05:00:00\S*, inside a bucket',
    q{'nights', 'moved'}                                 => 'the tree changes at 2021-01-02T03:00',
    q{'nights', options => '{"by": "partition"}'}        => 'do not tell the partition',
    q{'nights', options => '{"qos": "high"}'}            => 'is only for jobs',
    q{'nights', options => '{"by": "qos"}'}              => 'do not tell the QOS',
    q{'gpus'}                                            => 'no timelines of the resource "cpu" in the period, but some of "gpu"',
    q{'bare', resource => 'gpu'}                         => 'does not say what its timelines count',
    q{'mixed'}                                           => 'both in "HS23" and in "cores"',
    q{'overlap'}                                         => 'overlap in part',
    q{'shifted'}                                         => 'in a row whose "during" is',
);
fails("SELECT FROM fairshare_report($_)", $refused{$_}, "refused: $_") for sort keys %refused;
refuses([ $_, qw(--jobs-table nights) ], qr/has timelines, not jobs/, "$_ needs jobs") for qw(check waits);
fails(q{SELECT FROM fairshare_timeline(options => '{"bucket": "1 week"}')}, 'longer than a day', 'a row is of one day');
fails(q{SELECT FROM fairshare_timeline(options => '{"under": "a"}')},       'is only for',       '... and of all shares');
is(sql($quiet, q{SELECT during FROM fairshare_timeline(options => '{"now": "2021-01-03 08:00"}')}),
    '["2021-01-02 00:00:00+00","2021-01-03 00:00:00+00")', 'by default it is yesterday');
is(sql($quiet, q{SELECT count(*) FROM fairshare_timeline(period => 'today')}), 0, 'today has no row yet');

my @billing = (qw(report --period 2021-01-01..2021-01-05 --resource billing --format csv --billing), 'CPU=1,GRES/gpu=8');
sql($quiet, 'CREATE TABLE nodes (name, cpus, gpus) AS VALUES (1::text, 4, 2)', <<'SQL');
CREATE TABLE billed AS
SELECT * FROM fairshare_timeline(period => '2021-01', resource => 'billing', options => '{"billing": "CPU=1,GRES/gpu=8"}')
SQL
is(output(@billing, qw(--jobs-table billed)), output(@billing), 'billing is set against what the nodes are worth');
like(warning_of(qw(report --jobs-table billed --resource billing)), qr/no weights say what the nodes are worth/, '... which takes weights');

# Of the 4 cpus, the 2 that run on count as up while the controller is down.
sql($quiet, <<'SQL');
CREATE TABLE nodes_events (kind, valid_from, valid_to) AS VALUES ('down', timestamptz '2021-01-02 03:00', timestamptz '2021-01-02 09:00');
CREATE TABLE stopped AS SELECT * FROM fairshare_timeline(period => '2021-01-01..2021-01-05');
SQL
is(sql($quiet, "SELECT sum(pledged) FROM fairshare_report('$_', period => '2021-01-02')"), 18 * 4 + 3 * 2, "a stop of the controller, from $_")
    for qw(jobs stopped);
like(warning_of(qw(report --jobs-table nights)), qr/at 2021-01-02 03:00.*taken to be even/, '... which earlier timelines cannot tell exactly');
sql('DROP TABLE nodes_events');

sql('ALTER TABLE shares RENAME TO no_shares');
my @alike = qw(history --period 2021-01-01..2021-01-03 --under a --format csv);
is(output(@alike, qw(--jobs-table nights)), output(@alike), 'without a tree, the names of all nights weigh the same');
sql('ALTER TABLE no_shares RENAME TO shares');

# A row that is read fails.
sql(q{CREATE VIEW mined AS SELECT during, CASE WHEN 1 / (extract(day FROM lower(during)) - 4) <> 0 THEN timeline END FROM gpus});
is(used(q{'mined', period => '2021-01-01'}), '12 unit-hours, 0 unit-hours', 'only the rows of the period are read');

done_testing();
