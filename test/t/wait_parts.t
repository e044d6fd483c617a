#!/usr/bin/perl
# Waits by the size of the job, and bucket by bucket.
use strict;
use warnings;

use Test::More;

use Fairshare::Rows    qw(differences faultless);
use Fairshare::Site    qw(random_site seed);
use Fairshare::Sources qw(arguments provide);
use Fairshare::Test    qw(csv_rows output read_file refuses rows run scratch undated write_file);

my @input = (
    qw(waits --timezone UTC --now 2026-12-10 --jobs),
    write_file(
        'jobs.csv',
        'share,status,cpus,gpus,submitted,started,ended',
        'a,completed,1,0,2026-10-05 00:00,2026-10-05 00:01,2026-10-06',
        'a,completed,3,1,2026-10-31 23:00,2026-11-01 01:00,2026-11-02',
        'a,completed,4,3,2026-11-10 00:00,2026-11-10 04:00,2026-11-11',
        'a,completed,,0,2026-11-10 00:00,2026-11-10 00:00,2026-11-11',
        'a,cancelled,64,0,2026-10-20 00:00,,2026-11-05',
        'a,pending,5,0,2026-11-20 00:00,,',
        'b,completed,128,0,2026-12-01 00:00,2026-12-01 00:10,2026-12-02',
    )
);

sub figures {
    my ($key, @more) = @_;
    return { map { $_->{$key} => "@{$_}{qw(jobs mean_wait waiting)}" } @{ rows(@input, qw(--under a), @more) } };
}

is_deeply(
    figures(qw(size --by size)),
    { 1 => '1 60 0', 4 => '2 10800 0', 8 => '0  1', q{} => '1 0 0' },
    'a size is rounded up to a power of two, and one that is not known is empty'
);
is_deeply(figures(qw(size --by size --resource gpu)), { 0 => '2 30 1', 1 => '1 7200 0', 4 => '1 14400 0' }, 'by GPUs');
is_deeply(
    figures(qw(bucket --bucket month)),
    { '2026-10-01 00:00:00+00' => '1 60 2', '2026-11-01 00:00:00+00' => '3 7200 1', '2026-12-01 00:00:00+00' => '0  1' },
    'a job waits at the end of each month until it starts or goes, and has its whole wait where it starts'
);
like(output(@input, qw(--by size --bucket month --format csv)), qr/\A.*,waiting,size,bucket$/m,       'the columns come last');
like(output(@input, qw(--by size)), qr/by their size in cores.*^ +3-4 [|] a +[|] +2 [|] 03:00:00/ms, 'the text has ranges');
is_deeply([ output(@input, qw(--by size --bucket month)) =~ /^ (\d+-\d+)-01 .*[|] +(\S+) [|] b /mg ], [qw(2026-12 65-128)], '... and no row without a job');
like(output(@input, qw(--by size --format prometheus)), qr/^fairshare_waits_started_jobs\{share="a".*size="4"\} 2$/m, 'a label');
is_deeply([ output(@input, qw(--bucket month --format prometheus)) =~ /^fairshare_waits_bucket_started_jobs\S+ (\d+)/mg ],
    [ 0, 1 ], 'metrics are of the last bucket');

{
    my $by_size = output(@input, qw(--by size --format html));
    like($by_size, qr/Waits were longest for jobs of 3 to 4 cores: 3 hours on average/,   'the page says which size waits longest');
    like($by_size, qr{<td>65 to 128 cores</td><td data-label="Jobs started">1<.*>0:10:00<}, '... and has a row for each');

    my $by_month = output(@input, qw(--bucket month --format html));
    like($by_month, qr/Waits were longest in November 2026: 2 hours on average/, 'likewise which month');
    like($by_month, qr{<td>October 2026</td>.*"Still waiting">2<},               '... and its row');
    output(@input, qw(--bucket month --split 1 --output), scratch('pages'));
    is(undated(read_file(scratch('pages/b.html'))) . "\n", undated(output(@input, qw(--bucket month --format html --under b))), "a group's page");
    unlike(output(@input, qw(--by size --format html --under a)), qr/128/, 'has no size of another');
}

refuses([ @input, qw(--resource gpu) ],                    qr/--resource is only for waits by size/, 'a resource alone');
refuses([ @input, qw(--by size --resource), 'cpu,gpu' ],   qr/one resource/,                         'two');
refuses([ @input, qw(--by size --resource memory) ],       qr/does not show the resource "memory"/,  'one that the jobs lack');
refuses([ 'report', @input[ -2, -1 ], qw(--by size) ],     qr/not partition or qos/,                 'a report has no sizes');

# On random jobs, each bucket is the waits of that period, and each size is plain SQL's.
my $site = random_site(seed => seed(), jobs => 200, several => 1, strays => 1);
my %by_size;

for ([ 'plain table', 'plain' ], [ 'CSV', 'dated', qw(--under science) ], [ 'snapshot', 'plain' ], [ 'loaded snapshot', 'plain' ]) {
    my ($source, $tree, @more) = @{$_};
    my $provided = provide($source, $site, $tree);
    my @waits    = ('waits', arguments($provided, qw(zone now shares jobs)), @more);
    my $counted  = sub { [ grep { $_->{jobs} + $_->{waiting} > 0 } @_ ] };
    local $ENV{PGOPTIONS} = "-c search_path=$provided->{schema},public";

    my $rows = rows(@waits, qw(--period 2026-10-15..2026-11-10 --bucket 10days));
    for ([qw(2026-10-15 2026-10-25)], [qw(2026-10-25 2026-11-04)]) {
        my ($from, $to) = @{$_};
        my @own = map { +{ %{$_}, bucket => undef } } grep { index($_->{bucket}, $from) == 0 } @{$rows};
        my @all = map { +{ %{$_}, bucket => undef } } @{ rows(@waits, '--period', "$from..$to") };

        delete @{$_}{qw(parent depth)} for @own, @all;
        faultless([ differences(map { $counted->(sort { $a->{name} cmp $b->{name} } @{$_}) } \@own, \@all) ], "$source: from $from");
    }
    next if @more;

    for my $column (qw(cpus gpus)) {
        my @sized = grep { $_->{name} =~ m{/} && $_->{jobs} } @{ rows(@waits, qw(--period all --by size --resource), $column) };
        my $query = <<"SQL";
SELECT share AS name, (SELECT min(s) FROM unnest('{0,1,2,4,8,16,32}'::int[]) s WHERE s >= $column) AS size, count(*) AS jobs,
       round(avg(extract(epoch FROM started - submitted)), 6) AS mean_wait,
       percentile_disc(0.5) WITHIN GROUP (ORDER BY extract(epoch FROM started - submitted)) AS median_wait
FROM jobs WHERE started IS NOT NULL AND share IS NOT NULL GROUP BY 1, 2 ORDER BY 2, share COLLATE "C"
SQL
        $by_size{$column} //= csv_rows(run(qw(psql -X --csv -c), $query)->{out});
        @sized = sort { $a->{size} <=> $b->{size} || $a->{name} cmp $b->{name} } @sized;
        faultless([ differences([ map { +{ %{$_}{qw(name size jobs mean_wait median_wait)} } } @sized ], $by_size{$column}) ], "$source: by $column");
    }
}

done_testing();
