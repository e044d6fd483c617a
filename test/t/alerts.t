#!/usr/bin/perl
# What check and budget --before say, to whom, and how often.
use strict;
use warnings;

use Fairshare::Docs qw(blocks);
use Fairshare::Test qw(fairshare output rows column refuses run scratch sql write_file read_file);
use JSON::PP        qw(decode_json);
use Test::More;

# Each share has used 24 core-hours a day since 1 November, and so 240.
my @jobs = ('--jobs', write_file('runs.csv', 'share,cpus,started,ended', map { "$_,1,2026-11-01,2026-11-11" } qw(a b c d)), qw(--now 2026-11-11));

sub grants {
    my @lines = @_;
    return ('budget', @jobs, '--grants', write_file('grants.csv', @lines));
}

subtest 'a grant that ends with much unspent' => sub {
    my @given = grants('share,amount,from,to', 'a,1000,2026-11-01,2026-11-20', 'b,600,2026-11-01,2026-11-20', 'c,9000,2026-11-01,2027-11-20', 'd,900,2026-11-12,2026-11-20');

    is(output(@given, qw(--before 30d)), "a has a grant of 1000 core-hours that ends on 2026-11-20. At the present rate, 520 of them (52%) will be unspent.\n", 'is named');
    is_deeply(column(rows(@given, qw(--before 30d --unspent 0.1)), 'unspent'), { a => 520, b => 120 }, 'much is as --unspent says');
    is(fairshare(@given, qw(--before), @{$_})->{status}, 0, "none with --before @{$_}") for ['5d'], [qw(30d --unspent 1)];
    refuses([ @given, qw(--unspent 0.5) ], qr/--unspent is only for --before/, 'it needs --before');
    like(output(grants('share,amount,from,to', 'a,1000,2026-11-01,2026-11-20', 'a,50000,2026-11-01,2027-11-20'), qw(--before 30d)),
        qr/grant of 1000 .* 520 of them/, 'a longer grant does not hide it');
    is(fairshare('budget', '--jobs', write_file('none.csv', 'share,cpus,started,ended'), @given[ 3 .. $#given ], qw(--before 30d))->{status},
        0, 'an empty export does not make it seem so');
};

subtest 'further columns pass through' => sub {
    my @given = grants(
        'project,amount,from,to,name,"Cost, ""centre""",email',
        'a,100,2025-01-01,2025-12-31,Old,1,old@example.org',
        'a,100,2026-01-01,2026-12-31,=1+1,007,ann@example.org',
        'a,100,2026-06-01,2026-12-31,=1+1,,bob@example.org', 'b,100,,,,,'
    );
    my %expected = (grant_name => '=1+1', 'Cost, "centre"' => '007', email => 'ann@example.org, bob@example.org');
    my $json     = output(@given, qw(--format json));

    is_deeply({ %{ rows(@given)->[0] }{ keys %expected } }, { %expected, grant_name => q{'=1+1} }, 'to CSV, where they are no formula');
    is_deeply({ %{ decode_json($json)->[0] }{ keys %expected } }, \%expected, 'to JSON');
    like($json, qr/:"007".*"name":"b".*"email":null/s, '... as text, or null');
    sql(q{CREATE TABLE jobs AS SELECT 'a' AS share, 1 AS cpus, now() - interval '1 day' AS started, now() AS ended},
        q{CREATE TABLE grants AS SELECT 'a' AS share, 100 AS amount, 7 AS centre});
    is(sql('SELECT details FROM fairshare_budget()'), '{"centre": "7"}', 'to SQL');
};

subtest 'the state speaks of what changed' => sub {
    my $ask = sub {
        my ($amounts, @more) = @_;
        my @lines = map { "$_,$amounts->{$_},2026-11-01,2026-11-20" } sort keys %{$amounts};
        return output(grants('share,amount,from,to', @lines), qw(--before 30d --state), scratch('budgets'), @more);
    };

    like($ask->({ a => 300, b => 500 }), qr/\Aa has 60 of its 300 [^\n]*\n\z/, 'the first alert');
    like($ask->({ a => 310, b => 300 }), qr/\Ab has 60 of its 300 [^\n]*\n\z/, 'a second, alone');
    is($ask->({ a => 310, b => 300 }, qw(--format json)), q{}, 'nothing new');
    is_deeply([ map { "$_->{name} $_->{alert}" } @{ decode_json($ask->({ a => 200, b => 300 }, qw(--format json))) } ], ['a used_up'], 'one is used up');
    is($ask->({ a => 200, b => 500 }), "The alert about the cpu grant of b until 2026-11-20 is over.\n", 'one is over');
    $ask->({ a => 200, b => 5000 }, qw(--format csv --output), scratch('all.csv'));
    like(read_file(scratch('all.csv')), qr/^a,.*used_up.*^b,.*unspent/ms, 'a file has all');
    is($ask->({ a => 500, b => 500 }, qw(--format json)), "[]\n", 'JSON stays JSON');
    $ask->({ a => 5000 });
    is($ask->({ a => 500 }), "No grant runs out or ends unspent by then any more.\n", 'the last is over');
    write_file('budgets', "a\tcpu", "b\tcpu");
    is($ask->({ a => 200, b => 300 }), q{}, 'a state of 0.2.0');
};

subtest 'each grant is named once' => sub {
    my @next = grants('share,amount,from,to', 'a,50,2026-11-01,2026-11-04', 'a,10,2026-11-05,2026-12-31', 'b,900,2026-11-01,2026-11-04', 'b,9000,2026-11-05,2026-11-20');
    my $ask  = sub { [ map { "$_->{name} $_->{granted} $_->{alert}" } @{ rows(@next[ 0 .. 2, 5, 6 ], '--now', $_[0], qw(--before 30d --state), scratch('next')) } ] };

    is_deeply($ask->('2026-11-04'), [ 'a 50 used_up', 'b 900 unspent' ],  'the first grants');
    is_deeply($ask->('2026-11-06'), [ 'a 10 used_up', 'b 9000 unspent' ], 'the next, in the same plights');
    is_deeply($ask->('2026-11-07'), [],                                   '... once');

    my @both = (grants('share,amount,from,to,email', 'a,1000,2026-11-01,2026-11-20,x', 'a,2000,2026-11-01,2026-11-30,y', 'b,1000,2026-11-01,2026-11-20,v', 'b,48,2026-11-01,2027-11-30,w'), qw(--before 30d));
    is_deeply([ map { "@{$_}{qw(name alert granted used remaining unspent email)}" } @{ rows(@both) } ],
        [ 'a unspent 1000 240 760 520 x', 'a unspent 2000 0 2000 1760 y', 'b unspent 1000 240 760 520 v', 'b runs_out 1048 240 808  w' ], 'grants that overlap');
    is(scalar(() = output(@both, qw(--format prometheus)) =~ /^fairshare_budget_used_ratio/mg), 2, '... are one series');
};

subtest 'what is not known is not unspent' => sub {
    my @tree  = ('--shares', write_file('flat.csv', 'name,parent,weight', map { "$_,,1" } qw(a b c idle)));
    my @given = (grants('share,amount,from,to', 'a,9000,2026-01-01,2026-11-20', map { "$_,1000,2026-11-01,2026-11-20" } qw(b bb d idle)), qw(--before 30d));

    is_deeply(column(rows(@given, @tree), 'unspent'), { b => 520, d => 520, idle => 1000 }, 'with a tree');
    is_deeply(column(rows(@given),        'unspent'), { b => 520, d => 520 },               'without one');
    like(fairshare(@given, @tree)->{err}, qr/jobs of "a" seem to be missing, so it is not known.*"bb", which may be misspelt/s, 'the operator is told');
};

subtest 'a narrower question ends no alert' => sub {
    my @tree = ('--shares', write_file('deep.csv', 'name,parent,weight', 'top,,1', 'a,top,1', 'b,top,1', 'c,,1'));
    my @held = ('--jobs', write_file('held.csv', 'share,status,partition,qos,cpus,gpus,started,ended',
        'a,pending,p,q,10,0,,', 'b,running,r,s,99,1,2026-11-01,', 'c,running,r,s,1,0,2026-11-01,'), qw(--now 2026-11-11));
    my %lines = (
        check  => [ '--capacity', 'cpu=1000,gpu=8' ],
        budget => [ qw(--before 30d --grants), write_file('two.csv', 'share,amount,resource', 'b,10,cpu', 'c,1e6,gpu', 'a,1e6,cpu') ],
    );

    for my $name (sort keys %lines) {
        my $ask = sub { [ @{ fairshare($name, @tree, @held, @{ $lines{$name} }, '--state', scratch("narrow.$name"), @_) }{qw(status out)} ] };

        is($ask->()->[0], 1, "$name has an alert");
        is_deeply($ask->(split), [ 0, q{} ], "... which $_ does not end")
            for '--under c', '--depth 1', '--resource gpu', $name eq 'check' ? ('--partition r', '--qos s') : ('--partition p', '--qos q');
        is_deeply($ask->(), [ 1, q{} ], '... or make news again');
    }

    my $ask = sub { output(grants('share,amount', "a,$_[0]", 'b,10'), qw(--before 30d --under a --state), scratch('part')) };
    write_file('part', "a\tcpu", "b\tcpu");
    is($ask->(1e6), "The alert about the cpu grant of a is over.\n", 'a part gives no all-clear for the whole');
};

subtest 'the documented line mails each leader once' => sub {
    my ($line) = map { /^0 7 [* ]+(.*\bmail\b.*)$/m } blocks('docs/allocations.md', 'Mail to each leader', 'crontab');
    my $hostile = q{o'x$(touch pwned)`touch pwned`};

    unlike($line, qr/(?<!\\)%|\\\\/, 'cron takes all of it');
    chmod 0755, write_file('bin/mail', '#!/bin/sh', 'for last; do :; done', 'printf "%s: %s\n" "$last" "$(cat)" >>"$HOME/sent"');
    local $ENV{PATH} = scratch('bin') . ":$ENV{PATH}";
    local $ENV{HOME} = scratch(q{});
    for my $heading (qw(email E-Mail)) {
        my @given = grants("share,amount,$heading", 'a,100,ann@example.org', "b,300,$hostile", 'c,100,', 'd,90000,dan@example.org', 'e\c%d,0,eve@example.org');
        my $typed = $line =~ s/budget --slurm --grants \S+/@given/r;

        BAIL_OUT('the line has changed') if $typed eq $line;
        unlink scratch('sent'), scratch('.fairshare-mailed');
        $typed =~ s/\\%/%/g if $heading eq 'email';
        is(run('sh', '-c', "cd && $typed")->{status}, 0, "run $_") for 1, 2;
        is(read_file(scratch('sent')) =~ s/ of 0 core.*//r, <<"MAIL", "the mail to $heading");
ann\@example.org: a used up its grant of 100 core-hours on 2026-11-05, and has used 240.
$hostile: b has 60 of its 300 core-hours left, and will run out on 2026-11-13.
root: c used up its grant of 100 core-hours on 2026-11-05, and has used 240.
eve\@example.org: e\\c%d used up its grant
MAIL
    }
    ok(!-e scratch('pwned'), 'an address stays text');
};

subtest 'what running jobs may take is said' => sub {
    my @given = ('budget', '--now', '2026-11-02', '--jobs', write_file('running.csv', 'share,status,cpus,started,ended,time_limit', 'a,running,1,2026-11-01,,5-00:00:00'), '--grants');

    like(output(@given, write_file('tight.csv', 'share,amount', 'a,100')), qr/-20 .*^Note: remaining is after what is committed/ms, 'below the table');
    like(output(@given, write_file('wide.csv', 'share,amount', 'a,200'), qw(--before 30d)), qr/has 80 of its 200 core-hours left after the 96 that its running/, 'in an alert');
};

sub check {
    my @lines = @_;
    return ('check', '--capacity', 10_000, '--jobs', write_file('queue.csv', 'share,status,cpus,reason', map { /.*,.*,.*,/ ? $_ : "$_," } @lines));
}

subtest 'check leads with the largest shortfalls' => sub {
    my @given = check('a,pending,50', 'b,pending,900', 'b,pending,8,JobHeldUser', 'c,pending,200', map { "user$_,pending,1" } 1 .. 40);

    like(output(@given), qr/\Ab is .*\nc is .*\na is .*\n40 more shares are starved, and lack 40 cores in all and at most 1 each[.] --all lists them[.]\n/, 'and sums up the small ones');
    like(output(@given), qr/^Note: what is queued leaves out held.* b has 8 cores[.]$/m, 'it tells of blocked jobs');
    is(scalar(() = output(@given, '--all') =~ /entitled/g), 43, '--all');
    is(scalar @{ rows(@given) }, 43, 'CSV has every row');
    is(column(rows(@given), 'blocked')->{b}, 8, '... and what is blocked');
    is(scalar(() = output(check('a,pending,900', 'b,pending,1')) =~ /entitled/g), 2, 'a few are all listed');
    refuses([ @given, qw(--status completed) ], qr/--status names no status of jobs that wait/, 'no all-clear without the jobs that wait');
};

subtest "check's state" => sub {
    my $tree = write_file('tree.csv', 'name,parent,weight', 'top,,1', 'a,top,1', 'b,top,1', 'c,,1');
    my $ask  = sub { output(check(@_), '--shares', $tree, '--state', scratch('starved')) =~ s/ is running.*//gr };

    is($ask->('a,pending,10',  'b,running,99'),                 "a\n",                      'one is starved');
    is($ask->('a,pending,10',  'b,running,99', 'c,pending,50'), "c\n",                      'another');
    is($ask->('a,pending,500', 'b,running,99', 'c,pending,50'), "top\n",                    'a parent hides one, which is no recovery');
    is($ask->('a,pending,10',  'b,running,99', 'c,pending,50'), "top is no longer starved.\n", 'nor is that one news afterwards');
    is($ask->('b,running,99'),                                  "No share is starved any more.\n", 'all is well');
};

subtest "check's words" => sub {
    my @given = ('check', '--jobs', write_file('close.csv', 'share,status,cpus,gpus', 'a,running,64,0', 'a,pending,65,1'));

    like(output(@given, qw(--capacity 129)), qr/64 of the 129 it is entitled to [(]49%[)]/, 'what is below half is not called half');
    like(output(@given, qw(--resource gpu --capacity 1)), qr/0 of the 1 GPU it is/, 'one GPU');
    like(output(qw(check --resource), 'cpu,gpu', '--capacity', 'cpu=9999,gpu=1', '--jobs',
        write_file('many.csv', 'share,status,cpus,gpus', 'a,pending,900,0', map { "u$_,pending,1,0" } 1 .. 9)), qr/900 cpus it is.*lack 9 cpus/s, 'lines and sum have one unit');
};

subtest 'with a state, a warning is given once' => sub {
    my $ask = sub { fairshare(check('a,running,1', @_), '--state', scratch('warned'))->{err} };

    $ask->();
    like($ask->('a,running,'), qr/warning/, 'a new one');
    is($ask->('a,running,'), q{}, '... is not repeated');
    is($ask->('a,running,2', 'a,running,'), q{}, '... nor with other figures');
    $ask->();
    like($ask->('a,running,'), qr/warning/, '... unless it was over');
};

done_testing();
