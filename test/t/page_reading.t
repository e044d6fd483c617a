#!/usr/bin/perl
# What a reader must not be misled by on a page. browser.t has what only a browser shows.
use strict;
use warnings;

use POSIX qw(strftime);
use Test::More;

use Fairshare::Test qw(output read_file scratch sql write_file);

sub page {
    my @arguments = @_;
    return output(@arguments, qw(--format html --timezone UTC)) =~ s/.*<body>//sr;
}

sub findings {
    my ($html) = @_;
    return $html =~ m{<p class="finding">(.*)</p>}g;
}

my $files = 0;
sub tree { my @rows = @_; return '--shares', write_file('tree' . ++$files, 'name,parent,weight', @rows) }
sub jobs { my @rows = @_; return '--jobs',   write_file('jobs' . ++$files, @rows) }
sub runs { my @rows = @_; return jobs('share,cpus,started,ended', map { "$_,2026-11-01,2026-11-30" } @rows) }
sub grants { my @rows = @_; return '--grants', write_file('grants' . ++$files, 'share,amount,from,to', @rows) }

my @november = qw(report --period 2026-11 --now 2026-12-05);
my @two      = tree('a,,1', 'b,,1');

# Any page
{
    output(@november, @two, runs('a,1', 'b,1'), grants('a,1000,2026-10-01,2026-12-31'), qw(--split 1 --output), scratch('half'));
    like(read_file(scratch('half/a.html')), qr/<li>the jobs do not seem to cover the time of the grants/, "a leader reads that jobs are missing");

    my @gpu_jobs = jobs('share,cpus,gpus,submitted,started,ended', 'a,1,1,2026-11-01,2026-11-01,2026-11-02');
    like(page(qw(replay --cpus 4), @gpu_jobs), qr/<li>[^<]*GPUs/, 'and a buyer that GPUs were ignored');

    my $before = strftime('%F', gmtime);
    my ($made) = page(qw(report --period 2020-11 --now 2020-12-05), runs('a,1')) =~ /Made at (\S+)/;
    ok($made ge $before && $made le strftime('%F', gmtime), 'a page is made when it is made, whatever --now says');

    my ($hebrew, $arabic) = ("\xd7\x90\xd7\x91 \xd7\x922", "\xd9\x85\xd8\xae");
    my $html = page(@november, tree("$hebrew,,1", "$arabic,,1"), runs("$hebrew,3", "$arabic,1"));
    like($html, qr/The most went to &#8296;$hebrew&#8297;: 75%/, 'a name that runs leftwards is kept apart from the figures');
    unlike($html =~ s/&#8296;(?:$hebrew|$arabic)&#8297;//gr, qr/[\xd7\xd9]/, '... everywhere');
}

if ($ENV{TEST_WIDE}) {
    my @users = map { "u$_" } 1 .. 400;
    my @wide  = (
        tree((map { "g$_,,1" } 0 .. 19), map { "u$_,g@{[ $_ % 20 ]},1" } 1 .. 400),
        jobs(
            'share,partition,cpus,submitted,started,ended',
            map { "$users[$_ % 400],p@{[ int($_ / 400) ]},1,2026-11-01,2026-11-0@{[ 1 + $_ % 9 ]},2026-11-2@{[ $_ % 7 ]}" } 0 .. 19_999
        )
    );
    for my $command ([@november], ['waits']) {
        my $parts = output(@{$command}, @wide, qw(--by partition --format html));
        ok(length $parts < 3e6 && 50 == (() = $parts =~ /<h1>/g), "$command->[0] by 50 partitions stays under 3 MB") or diag(length $parts);
    }
}

# The opening
{
    my @both = jobs('share,cpus,gpus,started,ended', map { "$_,2026-11-01 00:00,2026-11-01 10:00" } 'a,3,1', 'b,1,4');
    is_deeply(
        [ (findings(page(@november, @two, @both, '--resource', 'cpu,gpu')))[ 1, 2 ] ],
        [
            'Core-hours: the most went to a (75% of that, for 50% of the pledges); a is furthest over its pledge (30 of 20); b is furthest under its pledge (10 of 20).',
            'GPU-hours: the most went to b (80% of that, for 50% of the pledges); b is furthest over its pledge (40 of 25); a is furthest under its pledge (10 of 25).'
        ],
        'each resource says who got most and least'
    );
    like(page(@november, @two, @both, qw(--capacity 1)), qr/The best served is a, with 8.3% of its pledge[.] The largest shortfall is that of b/,
        'also where all got less than their pledges');
    is_deeply(
        [ grep { /served/ } findings(page(@november, tree('a,,9', 'b,,1'), runs('a,45', 'b,1'), qw(--capacity 100))) ],
        ['The largest shortfall is that of a: 33,480 core-hours under its pledge of 64,800. The least served is b, with 9.7% of its pledge.'],
        'the share that lacks the most is not also called the best served'
    );

    my @deep = (tree('top,,1', 'a,top,1', 'b,top,1'), runs('a,1', 'b,1'), grants(map { "$_,2026-11-01,2026-12-31" } 'top,1e6', 'a,1', 'b,1'));
    is_deeply(
        [ grep { /grant/i } findings(page(@november, @deep, qw(--depth 1))) ],
        [ 'No grant that is shown is used up.', 'Grants further down in the tree are left out.' ],
        'it counts the grants of the table'
    );
}

# Waste. ann held 40 core-hours that were measured, and used 10; bob used 20 of 30.
{
    my @rows = ('ann,4,36000', 'ann,9,', 'bob,3,72000', 'cat,1,0.001');
    my @input = (
        @november,
        tree('a,,1', 'ann,a,1', 'bob,a,1', 'cat,,1'),
        jobs('share,cpus,used_cpu,status,started,ended', map { "$_,completed,2026-11-01 00:00,2026-11-01 10:00" } @rows)
    );
    my $waste = sub { join q{}, grep { /waste/ } findings(page(@_)) };
    my $words = sub { "The largest waste is that of $_[0] ($_[1] core-hours held and not used, or $_[2]% of those measured)." };

    is($waste->(@input),                       $words->('ann', 30, 75),  'the opening has the largest waste');
    is($waste->(@input, qw(--depth 1)),        $words->('a',   40, 57),  '... of the last level that is shown');
    is($waste->(@input, qw(--under cat)),      $words->('cat', 10, 100), "... and of a leader's own");
    is($waste->(@november, @two, runs('a,1')), q{},                      'but none where nothing is measured');

    for my $count (8, 16) {
        my @names = ('cpu', map { "r$_" } 2 .. $count);
        my $held  = join q{,}, map { "$_=4" } @names;
        my @wide  = jobs('share,allocation,used_cpu,status,started,ended', qq{a,"$held",36000,completed,2026-11-01 00:00,2026-11-01 10:00});
        is($waste->(@november, @two, @wide, '--resource', join q{,}, @names), $words->('a', 30, 75), "a page of $count resources has it too");
    }

    my @moved = ('--shares', write_file('moved', 'name,parent,weight,valid_from', 'a,,1,', 'b,,1,', 'ann,a,1,', 'bob,b,1,', 'ann,b,1,2026-11-10'));
    is($waste->(@november, @moved, @input[ -2, -1 ], qw(--under b)), $words->('bob', 10, 33), 'nor what a share wasted in another group');
}

# Starved shares
{
    my @queue = (tree('hog,,1', map { "s$_,,@{[ $_ * 10 ]}" } 10 .. 21), jobs('share,status,cpus', 'hog,running,1000', map { "s$_,pending,500" } 10 .. 21));
    is_deeply([ page($_, @queue) =~ /<li>s(\d+) is running/g ], [ reverse 10 .. 21 ], "$_ has the worst first") for qw(report check);
    unlike(page('report', @queue, qw(--status completed)), qr/starved/i, 'a page of some statuses does not say that nobody is');

    my $given = '{"alerts": [{"name": "a", "message": "small", "executing": 1, "entitled": 3}, {"name": "a", "message": "large", "executing": 1, "entitled": 9}]}';
    like(sql("SELECT share_page(share_tree_agg('a', NULL, 1), options => '$given')"), qr/<li>large.*<li>small/s, 'so has share_page');

    my $held = page('report', @two, jobs('share,status,cpus,reason', 'a,running,100,', 'b,pending,110,Priority', 'b,pending,8,JobHeldUser'));
    like($held, qr/Held, dependent and deferred jobs do not count here.*with 110 queued.*"Queued">118/s, 'an alert says why the table has more queued');
}

# Tables
{
    my @groups = map { "g$_" } 1 .. 30;
    my $html   = page(@november, tree('root,,1', map { "$_,root,1" } @groups), runs('stray,20', map { "$_,1" } @groups));
    like($html, qr/<tr class="unknown"><td><a[^>]*>stray</, 'a heavy name that the tree lacks has its row beside 30 groups');

    my @running = jobs('share,status,cpus,started,ended,time_limit', 'a,running,1,2026-12-04,,200:00:00');
    like(
        page(qw(budget --now 2026-12-05), @running, grants('a,100,2026-12-01,2026-12-31')),
        qr/As of 2026-12-05 .*taken off what is left.*"Committed">176<.*"Left">-100<.*"Last day">2026-12-31/s,
        'what is left stands beside what is committed, and its dates'
    );
}

# Charts
{
    my $html = page(qw(report --period 2026 --now 2027-01-05 --chart), '6,idle', tree('6,,1', 'idle,,0'), runs('6,2'));
    like($html, qr{<figcaption>6 <small>[(]use in cores[)]}, 'a number for a name is no amount');
    is_deeply([ ($html =~ m{<defs>(.*)</defs>})[0] =~ /<text[^>]*>(\w+)/g ], [qw(2026 Mar May Jul Sep Nov)], "a year's axis");
    like($html, qr{<figcaption>idle .*?<span>1</span><span>0.5</span>}, 'a share with no use has a plain scale');
}

# Waits
{
    my $html = page('waits', jobs('share,submitted,started', 'a,2026-11-02 00:00:00,2026-11-02 00:00:01', 'a,2026-11-03,2026-11-03 00:02', 'b,2026-11-05,2026-11-20'));
    like($html, qr/The longest waits were those of b: 15 days on average, for 1 job/, 'who waits longest');
    like($html, qr/>a<.*"Median">0:00:01<.*"Longest">0:02:00<.*\n.*"Median">360:00:00</, 'all waits are written one way');
    like($html, qr/From 2 November 2026 to 20 November 2026, of 3 jobs/,                'a whole file has its dates');
}

# Replays
{
    my @timed = map { "$_,2026-11-01 00:00,2026-11-01 01:00,60" } '2,u,b,1', '3,u,c,1';
    my $html  = page(qw(replay --cpus 4 --policies easy), jobs('id,share,partition,cpus,submitted,started,runtime', '1,u,a,1,2026-11-01,,60', @timed));
    is_deeply([ $html =~ m{<td>(\w) <small>too far off}g ], [qw(b c)], 'a partition whose real waits are not known hides no other');
}

done_testing();
