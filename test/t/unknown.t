#!/usr/bin/perl
# What is not known is no 0 and no all-clear: time outside a site's window, names that nothing has, and deeper shares.
use strict;
use warnings;

use Test::More;

use Fairshare::Command qw(cells seen told);
use Fairshare::Folders qw(copy_folder);
use Fairshare::Test    qw(fairshare output read_file refuses scratch warns write_bytes write_file);

local $ENV{PGTZ} = 'UTC';

sub file {
    my ($option, @lines) = @_;
    return ("--$option", write_file("$option.csv", @lines));
}

subtest 'only the time of the window counts' => sub {
    # It is from 2026-02-20 to noon on 2026-04-10. One job holds 2 cpus all year.
    my $folder = copy_folder('site', 'test/data/slurm-site');
    write_file('site/window.txt', '1771545600 1775822400');
    write_file('site/time.txt',   '1775822400');
    write_file('site/sacct.psv',  'JobID|JobIDRaw|User|Account|State|Submit|Start|End|AllocCPUS', '1|1|arlo|astro|RUNNING|1767225600|1767225600|Unknown|2');
    my @site = ('--site', $folder, file('shares', 'name,parent,weight', 'astro,,1'), qw(--capacity 10 --timezone UTC));

    is_deeply(cells('executing,pledged', 'report', @site, qw(--period 2026)), ['2376,11880'], 'a report has its 49.5 days');
    is_deeply(cells('executing,pledged', 'report', @site, qw(--period yesterday --now 2026-04-11)), ['24,120'], '... whatever the present is');
    is_deeply(cells('executing,pledged', 'report', @site, qw(--period 2026-04-10)),                 ['24,120'], '... and however the period is named');
    is_deeply(
        seen('bucket,used,pledged', 'history', @site, qw(--period 2026 --bucket month --now 2026-04-11)),
        [
            '2026-02-20 00:00:00+00,432,2160', '2026-03-01 00:00:00+00,1488,7440', '2026-04-01 00:00:00+00,456,2280',
            'warning: the jobs do not cover the period 2026: they are known only from 2026-02-20 00:00:00+00'
        ],
        "a history has the period's buckets, of which the first is cut"
    );
    is_deeply(cells('bucket,used', 'history', @site, qw(--period 2026 --bucket year)), ['2026-02-20 00:00:00+00,2376'], '... even if it is the only one');
    is_deeply(cells('used', qw(report --utilization), @site, qw(--period 2026 --bucket month)), [ 432, 1488, 456 ], '... and so has the utilization');
    like(output('report', @site, qw(--period 2026 --bucket month --format html)), qr/\b2,376\b/, '... and a page has all the use');
    is_deeply(cells('name', $_, @site, qw(--period 2026-01)), [], "$_ has no rows for a period outside") for qw(report history);
    is_deeply(cells('name', 'waits', @site[ 0 .. 3 ], qw(--period 2026-01)), [], '... and nor have the waits');

    my @months = map { "2026-$_ 00:00:00+00" } qw(02-20 03-01 04-01);
    is_deeply(cells('bucket', 'history', @site, qw(--bucket month)), \@months, "without a period, a history's months are the calendar's");
    is_deeply(cells('bucket', 'waits', @site[ 0 .. 3 ], qw(--under astro --period 2026 --bucket month)), \@months, "the waits have the buckets of a history");
    is_deeply(cells('total', qw(report --utilization), @site, qw(--period 2026-01)), [], '... nor has the utilization');
    refuses([ 'report', @site, qw(--period 2026-01 --format html) ], 'the jobs of the period 2026-01 are not known', '... and it has no page');
    refuses([ 'invoice', @site[ 0 .. 3 ], file('prices', 'resource,price', 'cpu,1'), qw(--period 2026-01) ], 'are not known', '... and no invoice');
    like(output('report', @site, qw(--period 2026)), qr/^From 2026-02-20 00:00:00 to 2026-04-10 12:00:00.*percent [|] used [|] pledged/s, 'the text says what it counts');
};

subtest 'a snapshot that lacks something says so' => sub {
    my $folder = copy_folder('lacking', 'test/data/slurm-site');
    my @site   = ('--site', $folder, qw(--timezone UTC));
    my @runs   = map { "$_|$_|arlo|astro|COMPLETED|2026-03-01T00:00:00|2026-03-01T00:00:00|2026-03-01T23:00:00|2" } 100 .. 199;
    my $header = 'JobID|JobIDRaw|User|Account|State|Submit|Start|End|AllocCPUS';

    refuses([ $_, @site, qw(--now 2026-01-01) ], 'the site tells only what ran and waited at', "$_ does not go back before its time") for qw(check report);
    unlink "$folder/qos.psv" or BAIL_OUT("qos.psv: $!");
    warns([ 'report', @site, qw(--resource billing) ], 'billing lacks their factors', 'without the QOS');

    write_file('lacking/window.txt', '1772323200 1775001600');
    write_file('lacking/time.txt',   '1775001600');
    write_file('lacking/sacct.psv',  $header, @runs);
    warns([ $_, @site, file('grants', 'share,amount,from', 'astro,9,2026-03-01'), $_ eq 'report' ? qw(--period 2026-03 --format html) : () ],
        'tells of no job after 2026-03-01 23:00:00+00', "$_, with a sacct.psv that stops early")
        for qw(report budget);
    warns([ 'load', @site ], 'tells of no job after', '... and so does load');
    warns([qw(report --period 2026-03 --timezone UTC)], 'do not seem to cover the period 2026-03', '... whose table does not vouch for the rest');
    is_deeply(seen('executing', 'report', @site, qw(--period 2026-03-01 --depth 1)), [4600], '... but not of the time before');
    write_bytes('lacking/sacct.psv', join "\r", $header, @runs, q{});
    is_deeply(seen('executing', 'report', @site, qw(--period 2026-03-01 --depth 1)), [4600], '... whatever ends its lines');
    write_bytes('lacking/sacct.psv', join "\n", $header, @runs);
    refuses([ 'report', @site, qw(--period 2026-03) ], 'sacct.psv is cut short', '... and it is refused if that is within a line');
};

my @nodes = file('nodes', 'name,cpus,gpus,gpu_type,partitions', 'n1,100,4,A100,main', 'n2,1,2,T4,idle');
my @files = (
    file('shares', 'name,parent,weight', 'top,,1', 'a,top,1', 'b,top,1', 'b/ann,b,1', 'c,,1'),
    file('jobs', 'share,status,partition,qos,cpus,request,started,ended', 'a,pending,main,q,10,cpu=10,,',
        'b/ann,running,main,q,99,"cpu=99,gpu=1,gpu:a100=1",2026-11-01,', map { "$_,running,main,q,1,cpu=1,2026-11-01," } qw(c x)),
);
my @input = (@files, qw(--now 2026-11-11));

subtest 'depth hides no alert in silence' => sub {
    my @check = ('check', @files, @nodes, qw(--depth 1));
    my @state = ('--state', scratch('state'));
    my $said  = 'warning: --depth 1 hides 1 alert of deeper shares';

    is_deeply(told(@check),         [$said], 'check tells of them');
    is_deeply(told(@check, @state), [$said], '... also with a state');
    is_deeply(told(@check, @state), [],      '... but then once');
    output('check', @files, @nodes, @state);
    unlike(read_file($state[1]), qr/below depth/, '... until a run hides none');
    is_deeply(told(@check, qw(--under c)), [], '... and not of those outside the branch');
    output(@check, '--output', scratch('out'));
    like(read_file(scratch('out')), qr/\AThere is no alert down to depth 1.*hides 1 alert/s, '... and so does its file');
    unlike(output('report', @files, @nodes, qw(--depth 1 --format html)), qr/No share is starved/, 'a page gives no all-clear');

    my @budget = ('budget', @input, qw(--before 30d --depth 1));
    is_deeply(told(@budget, file('grants', 'share,amount', 'b,10', 'a,10', 'c,1e6')), [$said], 'budget does too');
    refuses([ @budget, file('grants', 'share,amount', 'b,10') ], 'none could have an alert', '... and needs some grant to watch');
};

subtest 'a name that nothing has is no all-clear' => sub {
    my @check = ('check', @files, @nodes);

    refuses([ @check, qw(--partition mian) ], qr/no job has the partition "mian".*has idle, main/s, 'a partition');
    refuses([qw(check --site test/data/slurm-site --qos qq)], qr/no job has the qos "qq".*The cluster has/s, 'a QOS');
    warns([ @check, qw(--qos qq) ], 'no job has the qos "qq"', '... but where nothing lists them, it may be idle');
    refuses([ @check, qw(--resource gpuu) ],  'no job and no node has the resource "gpuu"',         'a resource');
    refuses([ @check, qw(--resource gpu:a10) ], 'The known types are gpu:a100, gpu:t4', 'a type');
    refuses([ 'budget', @input, file('grants', 'share,amount', 'b,10'), qw(--before 30d --partition mian) ], qr/no job has the partition.*misspelt[?]$/s, '... for grants too');
    is(fairshare(@check, split)->{status}, 0, "$_ is only idle") for '--partition idle', '--resource gpu:t4';
    refuses([ $_, @input, @nodes, qw(--resource A100) ], 'write gpu:a100', "$_ knows a type without its prefix") for qw(check report);

    my @invoice = ('invoice', @input);
    refuses([ @invoice, file('prices', 'resource,price', 'gpu,1', 'A100,2') ], qr/prices[.]csv, line 3: .*write gpu:a100/s, '... and so does a price');
    warns([ @invoice, file('prices', 'resource,price', 'gpu,1', 'gpu:a10,2') ], qr/prices[.]csv, line 3: .*known types are gpu:a100/, 'a price of no known type is told');
};

my @strays = @{ seen('name,used,remaining', 'budget', @input, qw(--depth 1), file('grants', 'share,amount', 'B,10', 'ann,10', 'x,1000')) };
is_deeply([ @strays[ 0 .. 2 ] ], [ 'B,,', 'ann,,', 'x,240,760' ], 'a grant whose share neither the tree nor a job has, has no figures');
like($strays[3], qr{"B" [(]perhaps "b"[)], "ann" [(]perhaps "b/ann"[)] and "x" are not shares}, '... and each is named');

for my $headings ('Valid from,Valid until', 'First day,Expiry date', 'Begins,Expiration') {
    is_deeply(cells('used,valid_to', 'budget', @input, qw(--under c), file('grants', "share,amount,$headings", 'c,100,2026-11-02,2026-11-03')),
        ['48,2026-11-04 00:00:00+00'], "a grant's dates may be headed $headings");
}

my @priced = ('invoice', @input, qw(--under c --resource cpu));
is_deeply(cells('amount,currency', @priced, file('prices', 'Resource;Price (EUR)', "CPU;0,02 \xe2\x82\xac")), ['4.80,EUR'], 'a sign and its code are one currency');
refuses([ @priced, file('prices', 'resource,price', 'cpu,$1', 'gpu,1 USD', 'memory,1 CAD') ], 'Write all prices in one', '... but two codes are two');
refuses([ @priced, file('prices', 'resource,Price (EUR)', 'cpu,$1') ],                        'Write all prices in one', '... as are a code and another sign');

done_testing();
