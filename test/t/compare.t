#!/usr/bin/perl
# A period beside another: which that is, its figures in every format, and when they are not known.
use strict;
use warnings;

use JSON::PP qw(decode_json);
use Test::More;

use Fairshare::Clock   qw(epoch);
use Fairshare::Rows    qw(differences faultless same_value);
use Fairshare::Site    qw(random_site seed);
use Fairshare::Sources qw(arguments provide);
use Fairshare::Test    qw(column csv_rows fairshare output read_file refuses rows scratch sql undated write_file);

my $tree = write_file('tree.csv', 'name,parent,weight', 'arts,,1', 'film,arts,1', 'science,,1');
my @runs = (
    'film,1,2026-10-01,2026-10-11',    'science,1,2026-10-21,2026-10-31', 'gone,1,2026-10-30,2026-10-31',
    'film,2,2026-11-01,2026-11-11',    'science,1,2026-11-25,2026-11-30',
);
my @clock    = qw(--timezone UTC --now 2026-12-05);
my @november = (qw(report --period 2026-11 --shares), $tree, @clock);
my @jobs     = ('--jobs', write_file('jobs.csv', 'share,cpus,started,ended', @runs));
my @compared = (@november, @jobs, qw(--compare previous));

{
    my $rows = rows(@compared);

    is_deeply(column($rows, 'previous'), { arts => 240, film => 240, science => 240,  gone => 24 },  'what each used before');
    is_deeply(column($rows, 'change'),   { arts => 240, film => 240, science => -120, gone => -24 }, 'and the change');
    like(output(@compared, qw(--format csv)), qr/\A.*,resource,unit,previous,change$/m, 'the columns come last');
    unlike(output(@november, @jobs, qw(--format csv)), qr/previous|gone/, 'and only with the option');
    is(decode_json(output(@compared, qw(--format json)))->[0]{change}, 240, 'JSON');

    my $text = output(@compared);
    like($text, qr/previous is from 2026-10-01 00:00:00 to 2026-11-01 00:00:00/,         'the text names the period');
    like($text, qr/^ science .*[|] +120 [|] +240 [|] +-120 [|] +-50% [|]/m,              '... has the change beside the use');
    like($text, qr/^Use was 19% higher than in October 2026, when it was 504 core-hours/m, '... and sums it up');

    my $metrics = output(@compared, qw(--format prometheus));
    like($metrics, qr/^fairshare_period_change\{share="science".* -120$/m,          'a metric');
    like($metrics, qr/^fairshare_previous_core_seconds\{share="film".* 864000$/m, 'and one with its unit');
}

# A page says it unasked. With the option, its table and its charts have it too.
{
    my $change = quotemeta 'Use was 19% higher than in October 2026, when it was 504 core-hours. '
        . 'It rose most for arts, by 240 core-hours, and fell most for science, by 120 core-hours.';
    my ($plain, $asked) = map { output(@november, @jobs, qw(--format html), @{$_}) } [], [qw(--compare 2026-10)];

    like($_, qr/$change/, 'the opening has the change') for $plain, $asked;
    unlike($plain, qr/"Previous"|previously/, 'unasked, that is all');
    like($asked, qr{>science<.*"Previous">240</td><td data-label="Change">-120</td><td data-label="Change %">-50%}, 'the table');
    like($asked, qr/On 3 November 2026: 2 cores, of 1 pledged; previously 1</,              'a chart has the same day of the other month');
}

# Which period is the one before. Berlin's summer time ends on 25 October.
for (
    [ 'last-month',             '2026-03-10 12:00', '2026-01-01 00:00', '2026-02-01 00:00' ],
    [ 'last-quarter',           '2026-11-10 12:00', '2026-04-01 00:00', '2026-07-01 00:00' ],
    [ 'last-week',              '2026-11-04 12:00', '2026-10-19 00:00', '2026-10-26 00:00' ],
    [ '2025',                   '2026-11-10 12:00', '2024-01-01 00:00', '2025-01-01 00:00' ],
    [ '2026-10-26',             '2026-11-10 12:00', '2026-10-25 00:00', '2026-10-26 00:00' ],
    [ 'this-month',             '2026-11-28 12:00', '2026-10-01 00:00', '2026-10-28 12:00' ],
    [ '2026-12',                '2026-12-10 12:00', '2026-11-01 00:00', '2026-11-10 12:00' ],
    [ 'this-month',             '2026-03-30 12:00', '2026-02-01 00:00', '2026-03-01 00:00' ],
    [ 'today',                  '2026-11-10 12:00', '2026-11-09 00:00', '2026-11-09 12:00' ],
    [ '30d',                    '2026-12-01 00:00', '2026-10-02 00:00', '2026-11-01 00:00' ],
    [ '2026-11-03 06:00..2026-11-03 08:00', '2026-12-01 00:00', '2026-11-03 04:00', '2026-11-03 06:00' ],
    )
{
    my ($period, $now, $from, $to) = @{$_};
    my $old = write_file('old.csv', 'share,cpus,started,ended', 'a,1,2020-01-01,2026-01-01');

    like(
        output(qw(report --compare previous --timezone Europe/Berlin --jobs), $old, '--period', $period, '--now', $now),
        qr/previous is from $from:00 to $to:00/,
        "before $period at $now"
    );
}
like(fairshare(@november, @jobs, qw(--compare 2026-10-05))->{err}, qr/differ in length: this one has 30 days/, 'unlike lengths are said');

sub is_unknown {
    my ($arguments, $cause, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    my $result = fairshare(@{$arguments}, qw(--format csv));
    my $rows   = csv_rows($result->{out});

    return ok(@{$rows} && !grep({ length "$_->{previous}$_->{change}" } @{$rows}) && $result->{err} =~ /is not known: .*$cause/, $name)
        || diag("$result->{out}$result->{err}");
}

{
    my @daily = map { sprintf 'film,1,2026-%s,2026-%s 00:30', ($_) x 2 } (map { "10-$_" } 20 .. 31), map { sprintf '11-%02d', $_ } 1 .. 30;
    my %file = (
        late   => [ @runs[ 3, 4 ] ],
        spills => [ @runs[ 3, 4 ], 'film,1,2026-10-29,2026-11-02' ],
        holed  => [ @runs[ 3, 4 ], 'film,1,2026-01-01,2026-01-02' ],
        half   => \@daily,
    );

    for my $name (sort keys %file) {
        my @input = (@november, '--jobs', write_file("$name.csv", 'share,cpus,started,ended', @{ $file{$name} }));

        is_unknown([ @input, qw(--compare previous) ], qr/no job|do not cover/, "an export that is $name does not tell");
        unlike(output(@input, qw(--format html)), qr/October|Use was/, '... so its page is silent');
        like(output(@input, qw(--format html --compare previous)), qr/<li>what was used in October 2026 is not known/, '... unless asked');
    }
    is_unknown([ @november, @jobs, qw(--compare 2027-01) ], qr/not begun/, 'nor is the future known');
    is_unknown([qw(report --period 2026-11 --compare 1999 --site test/data/slurm-site)], qr/known only from|no job/, 'nor what a snapshot lacks');
}

refuses([ 'report', @jobs, qw(--compare previous) ],              qr/--compare is only for a report with --period/, 'the present');
refuses([ 'report', @jobs, qw(--compare previous --period all) ], qr/have a beginning/,                             'all time');
refuses([ @november, @jobs, qw(--compare lately) ],               qr/--compare: the period is "lately"/,            'no period');
refuses([ 'report', @jobs, qw(--period 2026-11 --utilization --compare previous) ], qr/--compare is only for/, 'another form');

# Tables
{
    my $asked = q{period => '2026-11', options => '{"now": "2026-12-05", "timezone": "UTC", "compare": "previous"}'};
    my @quiet = 'SET client_min_messages = error';

    sql('CREATE TABLE jobs (share text, cpus int, started timestamptz, ended timestamptz)', "\\copy jobs FROM '$jobs[1]' CSV HEADER",
        'CREATE TABLE shares (name text, parent text, weight int)', "\\copy shares FROM '$tree' CSV HEADER");
    is(sql(@quiet, "SELECT previous, change FROM fairshare_report($asked) WHERE name = 'science'"), '240|-120', 'SQL');

    my $stored = sub { qq{SELECT * FROM fairshare_timeline(period => '$_[0]', options => '{"now": "2026-12-05", "timezone": "UTC"}')} };
    sql(@quiet, 'CREATE TABLE timelines AS ' . $stored->('2026-11'));
    is_unknown([ @november, qw(--compare previous --jobs-table timelines) ], qr/timeline/, 'timelines that are not stored');
    like(output(@november, qw(--format html --jobs-table timelines)), qr/jobs used 600 core-hours/, '... stop no page');
    sql(@quiet, 'INSERT INTO timelines ' . $stored->('2026-10'));
    faultless([ differences(rows(@november, qw(--compare previous --jobs-table timelines)), rows(@compared)) ], 'those that are');

    sql(q{INSERT INTO jobs VALUES ('film', NULL, '2026-10-05', '2026-10-06')});
    like(fairshare(@november, qw(--compare previous))->{err}, qr/in the period compared, .*1 job left out/, 'its caveats are given');
    unlike(fairshare(@november, qw(--compare previous --under science))->{err}, qr/left out/, '... but not to another group');
    sql(q{INSERT INTO jobs VALUES ('film', 1, '2026-10-06', '2026-10-05')});
    refuses([ @november, qw(--compare previous) ], qr/before its start/, 'a faulty row stops a comparison');
    like(output(@november, qw(--format html)), qr/jobs used 600 core-hours/, '... but no page that was not asked for one');
}

# film has moved since. What it used in arts is not for science's leader to see.
{
    my $moved = write_file('moved.csv', 'name,parent,weight,valid_from', 'arts,,1,', 'film,arts,1,', 'science,,1,', 'film,science,1,2026-11-01');
    my @input = (qw(report --period 2026-11 --compare previous --shares), $moved, @clock, @jobs);

    is_deeply(column(rows(@input, qw(--under science)), 'previous'), { science => 240, film => 0 }, 'a share has the past that it had in the group');
    output(@input, qw(--split 1 --output), scratch('pages'));
    is(undated(read_file(scratch("pages/$_.html"))) . "\n", undated(output(@input, qw(--format html --under), $_)), "... as on the page of $_")
        for qw(arts science);
}

# On random jobs, `previous` is the other period's own report, and plain SQL's sum.
my $site = random_site(seed => seed(), jobs => 200, several => 1, strays => 1);
my ($own, $other) = ('2026-10-17..2026-11-01', '2026-10-02..2026-10-17');

for (
    [ 'CSV',             'dated', qw(--by partition) ],
    [ 'Slurm',           'plain', '--resource', 'cpu,gpu' ],
    [ 'loaded snapshot', 'plain', qw(--under science) ],
    [ 'plain table',     'plain' ],
    )
{
    my ($source, $kind, @more) = @{$_};
    my $provided = provide($source, $site, $kind);
    my @input    = ('report', arguments($provided, qw(zone now shares jobs)), @more);
    local $ENV{PATH}      = $provided->{path};
    local $ENV{PGOPTIONS} = "-c search_path=$provided->{schema},public";

    my $key    = sub { join "\t", map { $_ // q{} } @{ $_[0] }{qw(name resource partition)} };
    my %before = map { $key->($_) => $_->{executing} } @{ rows(@input, '--period', $other) };
    my $rows   = rows(@input, '--period', $own, qw(--compare previous));
    my @wrong  = grep { !same_value($_->{previous}, $before{ $key->($_) } // 0) || !same_value($_->{change}, $_->{executing} - $_->{previous}) } @{$rows};

    faultless([ (map { $key->($_) } @wrong), (grep { $_->{previous} } @{$rows}) ? () : 'all are 0' ], "$source, tree $kind: @more");
    next if $source ne 'plain table';

    my ($from, $to) = map { 'to_timestamp(' . epoch($_) . ')' } split /[.][.]/, $other;
    my %summed = map { split /[|]/, $_, 2 } split /\n/,
        sql("SELECT share, sum(cpus * extract(epoch FROM least(ended, $to) - greatest(started, $from))) / 3600 FROM jobs"
            . " WHERE started < $to AND coalesce(ended, $to) > $from GROUP BY share");
    my $previous = column($rows, 'previous');
    faultless([ grep { !same_value($previous->{$_}, $summed{$_}) } keys %summed ], '... which is the sum of the jobs');
}

done_testing();
