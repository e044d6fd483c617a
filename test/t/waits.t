#!/usr/bin/perl
# What a wait is, by every way in; and whose it is when shares move.
use strict;
use warnings;

use Fairshare::Test qw(output rows sql write_file);
use Test::More;

sub figures {
    my @arguments = @_;
    return join q{ }, map { join q{,}, @{$_}{qw(name depth jobs mean_wait waiting)} } @{ rows('waits', qw(--timezone UTC), @arguments) };
}

# A file, and a table of the same rows.
sub sources {
    my ($name, @lines) = @_;
    my $file = write_file("$name.csv", 'id,share,status,submitted,started,ended', @lines);

    sql("CREATE TABLE $name (id integer, share text, status text, submitted timestamptz, started timestamptz, ended timestamptz)",
        q{SET timezone = 'UTC'}, "\\copy $name FROM '$file' (FORMAT csv, HEADER)");
    return "--jobs=$file", "--jobs-table=$name";
}

my $day = '2026-11-02';

# With the estimate, the mean would be 4 h 35 min.
for my $source (
    sources(
        'estimated',
        "1,a,completed,$day 00:00,$day 00:10,$day 01:00",
        "2,a,pending,$day 00:00,$day 09:00,$day 10:00",
        "3,a,cancelled,$day 00:00,,$day 00:05",
        "4,a,cancelled,$day 00:00,,"
    )
    )
{
    is(figures($source, qw(--period 2026-11)), 'a,1,1,600,1', 'an estimate is no start, and a cancelled job does not wait');
    is(figures($source, qw(--period 2026-11-05)), 'a,1,0,,1', 'a job whose estimate has passed still waits');
}
output(qw(load --timezone UTC --jobs-table loaded),
    write_file('load.csv', 'id,share,cpus,status,submitted,started,ended', "2,a,1,pending,$day 00:00,$day 09:00,$day 10:00"));
is(figures(qw(--jobs-table loaded --period 2026-11-05)), 'a,1,0,,1', 'also once it is loaded');
is(sql('SET client_min_messages = error', q{SELECT jobs, mean_wait, waiting FROM fairshare_waits('estimated', period => '2026-11')}),
    '1|600|1', 'so says the function');

for my $source (
    sources('rerun', '1,a,requeued,2026-10-01 00:00,2026-10-01 01:00,2026-10-31 23:00', "1,a,completed,2026-10-01 00:00,2026-11-01 01:00,$day"))
{
    is(figures($source, qw(--period 2026-11)), 'a,1,1,7200,0', 'a run waits from the end of one before the period');
}

my $tree = write_file('moves.csv', 'name,parent,weight,valid_from', 'top,,1,', 'old,top,1,', 'new,top,1,', 'ann,old,1,', 'ann,new,1,2026-11-10');
my ($jobs) = sources(
    'moved',
    "1,ann,completed,$day 00:00,$day 00:01,$day 01:00",
    '2,ann,completed,2026-11-12 00:00,2026-11-12 00:03,2026-11-12 01:00',
    '3,ann,pending,2026-11-03 00:00,,'
);
my @moved = ($jobs, '--shares', $tree, qw(--period 2026-11 --now 2026-12-01 --under));

is(figures(@moved, 'old'), 'old,2,1,60,0 ann,3,1,60,0',   'a run is of the group that its share was in when it started');
is(figures(@moved, 'new'), 'new,2,1,180,1 ann,3,1,180,1', 'and a job that waits is of the one at the end');

done_testing();
