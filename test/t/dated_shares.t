#!/usr/bin/perl
# Shares with valid_from and valid_to: in reports, and as load keeps them.
use strict;
use warnings;

use List::Util qw(uniq);
use Test::More;

use Fairshare::Command qw(cells messages seen told);
use Fairshare::Folders qw(files_in);
use Fairshare::Test    qw(finish output read_file refuses scratch sql start write_file);

# a weighs 1 and, from noon of the 2nd, 3. x moves from a to b on the 3rd, and lapses on the 4th.
my @tree = ('--shares', write_file('tree.csv', 'name,parent,weight,valid_from,valid_to',
    'a,,1,,', 'a,,3,2026-01-02 12:00,', 'b,,1,,', 'x,a,1,,', 'x,b,1,2026-01-03,2026-01-04', 'y,b,1,,9999-12-31'));
my @jobs = ('--jobs', write_file('jobs.csv', 'share,account,partition,status,cpus,gpus,started,ended',
    'x,b,long,done,1,1,2026-01-01,2026-01-05', 'y,b,short,done,2,0,2026-01-02,2026-01-03'));
my @bare   = ('--jobs',   write_file('bare.csv',   'share,cpus,started,ended',    'x,1,2026-01-01,2026-01-05'));
my @own    = ('--grants', write_file('own.csv',    'share,amount',                'a,30',            'x,500'));
my @orphan = ('--shares', write_file('orphan.csv', 'name,parent,weight,valid_to', 'a,,1,2026-01-03', 'x,a,1,'));
my @days   = qw(--period 2026-01-01..2026-01-05 --now 2026-06-01);
my @noon   = ('--now', '2026-01-03 12:00');

# Those columns over the four days, on one line, with a bucket as its day; and then the messages that bear on the tree.
sub over {
    my ($columns, $subcommand, @options) = @_;
    my @lines = grep { !/do not seem to cover|time limit/ } @{ seen($columns, $subcommand, @days, @options) };
    return join q{ }, map { s/^2026-01-(\d\d) 00:00:00[+]00/$1/r } @lines;
}

# Once x has lapsed, its job is charged to its account.
my $figures = 'name,parent,percent,executing,pledged';
my $whole   = 'a,,65.625,48,252 b,,34.375,96,132 x,b,31.25,72,120 y,b,31.25,48,120';

subtest 'use' => sub {
    my @report  = ('report',  @tree, @jobs);
    my @history = ('history', @tree, @jobs);
    my @several = ('--resource', 'cpu,gpu', '--capacity', 'cpu=4,gpu=2');

    is(over($figures, @report, qw(--capacity 4)), $whole,                            'each stretch is set against its tree');
    is(over('name,executing,pledged', @report),   'a,48,93 b,96,51 x,72,60 y,48,48', '... also without a capacity');
    is(over('bucket,name,used,pledged', @history, qw(--capacity 4 --depth 1)),
        '01,a,24,48 01,b,0,48 02,a,24,60 02,b,48,36 03,a,0,72 03,b,24,24 04,a,0,72 04,b,24,24', 'a change may fall within a bucket');
    is(over('name,parent,depth,executing,pledged', @report, qw(--capacity 4 --under a)),
        'a,,1,48,252 x,a,2,48,108', 'the parent that a share left sees it until then');
    is(over('bucket,name,used', @history, qw(--under b)),
        '01,b,0 01,y,0 02,b,48 02,y,48 03,b,24 03,x,24 03,y,0 04,b,24 04,y,0', '... and the one that it came to from then');
    is(over('name,parent,depth,executing', @report, qw(--under x)), 'x,,2,72',            'a share that has lapsed sees its own');
    is(over('name,executing', @report, qw(--by partition --depth 1)), 'a,48 b,48 a,0 b,48', 'each partition follows the changes');
    is(over('name,percent', @report, qw(--period 2026-01-01)),      'a,50 x,50 b,50 y,50', 'one stretch has its tree, and not the present one');
    is(over('name,resource,executing,pledged,dominant_resource,dominant_share', @report, @several, qw(--depth 1)),
        'a,cpu,48,252,gpu,0.25 a,gpu,48,126,gpu,0.25 b,cpu,96,132,cpu,0.25 b,gpu,48,66,cpu,0.25', 'several resources follow the changes');
    is(over('name,resource,borrowed,available,rank', @report, @several) =~ s/\b[ab],\S+ //gr,
        'x,cpu,72,168,3 x,gpu,72,72,3 y,cpu,48,240,2 y,gpu,0,96,2', '... in what was borrowed and could have started too');
    like(output(@report, qw(--period all --capacity 4 --under a --format), $_), qr/\b252\b/, "the pledge is the same in $_") for qw(text json prometheus);
    is(over('name,executing', 'report', @tree, @bare),
        'a,48 b,24 x,96 y,0 warning: jobs of "x" ran while it was not in the tree: that time counts for it, but for no parent', 'use outside the tree is told');
};

# x runs on 1 cpu for 4 days: two in a, one in b, and one after it has lapsed.
subtest 'a grant' => sub {
    my @spent  = ('name,used', 'budget', @tree);
    my @grants = ('--grants', write_file('grants.csv', 'share,amount', 'a,30', 'b,1000'));

    is(over(@spent, @grants, @jobs),        'a,48 b,96',      'pays for a share while that is below it');
    is(over(@spent, @grants, @jobs, @noon), 'a,48 b,60',      '... also before it has lapsed');
    is(over(@spent, @grants, @bare),        'a,48 b,24',      '... and for none that is outside the tree');
    is(over(@spent, @own,    @bare, @noon), 'a,48 b,60 x,60', '... also if that has a grant of its own, which its new branch sums');
};

sub waits_on {
    my ($page) = @_;
    return join "\n", uniq read_file(scratch($page)) =~ /((?:Of )?\d+ jobs? [a-z ]*started[^.<\n]*)/g;
}

# x waits for 1 hour while it is in a, and for 7 in b.
subtest 'waits' => sub {
    my @waited = (@tree, '--jobs', write_file('waited.csv', 'share,cpus,submitted,started,ended',
        'x,1,2026-01-01 00:00,2026-01-01 01:00,2026-01-02', 'x,1,2026-01-03 00:00,2026-01-03 07:00,2026-01-04'));
    my @done = (@tree, '--jobs', write_file('done.csv', 'status,share,cpus,submitted,started,ended',
        'done,x,1,2026-01-01 00:00,2026-01-01 01:00,2026-01-02', 'done,x,1,2026-01-03 00:00,2026-01-03 07:00,2026-01-04'));
    my @waits = ('name,jobs,max_wait', 'waits', @waited);
    my @split = qw(--split 1 --output);

    is(over(@waits),                'a,0, b,2,25200 x,2,25200 y,0,', 'go by the last parent in the period');
    is(over(@waits, qw(--under a)), 'a,1,3600 x,1,3600',             'a former leader sees no later wait');
    is(over(@waits, qw(--under b)), 'b,1,25200 x,1,25200 y,0,',      '... and a new one no earlier wait');
    for my $subcommand (qw(report waits)) {
        output($subcommand, @waited, @days, @split, scratch($subcommand));
        is_deeply([ map { waits_on("$subcommand/$_.html") } qw(a b) ],
            [ '1 job started, after a wait of 60 minutes', '1 job started, after a wait of 7 hours' ], "... nor on their pages of $subcommand");
    }
    output('report', @done, @noon, @split, scratch('present'));
    is(waits_on('present/b.html'), '1 job started, after a wait of 7 hours', '... nor on a page of the present');

    output('report', @waited, @own, qw(--period 2026-01-01..2026-01-04 --now 2026-06-01), @split, scratch('granted'));
    is_deeply([ grep { read_file(scratch("granted/$_")) =~ /of 500/ } files_in(scratch('granted')) ], ['b.html'], "a share's grant is on its present leader's page alone");
};

my $queue = write_file('queue.csv', 'share,status,cpus', 'a,queued,9', 'b,running,4');
is_deeply(cells('name,percent', 'report', @tree, '--jobs', $queue), [ 'a,75', 'b,25', 'y,25' ], "the present has today's tree");
is_deeply(seen('name,percent', 'report', @tree, '--jobs', $queue, qw(--now 2026-01-01)), [ 'a,50', 'x,50', 'b,50', 'y,50' ], '... or that of --now');
is_deeply(cells('name,entitled', 'check', @tree, '--jobs', $queue, qw(--now 2026-01-01)), ['a,2'], '... for check too');

is(told(qw(load --shares), write_file('empty.csv'))->[0], 'error: empty.csv: the file is empty', 'an empty file is no tree');
is(told('report', @orphan, @jobs, @days)->[0],
    'error: orphan.csv: invalid share tree at 2026-01-03T00:00:00+00:00: "x" has the missing parent "a"', 'a parent may not lapse before its child');

sql('CREATE TABLE own (name text, parent text, weight int, since timestamp, valid_to date)', "\\copy own FROM '$tree[1]' CSV HEADER");
is(over($figures, 'report', @jobs, qw(--capacity 4 --shares-table own --column valid_from=since)), $whole, 'a table gives the same');

# The present rows of a table of shares, and after a bar the others, each as NAME=WEIGHT@FROM-TO.
sub kept {
    my ($table) = @_;
    my $rows    = q{string_agg(concat(name, '=', weight, '@' || to_char(valid_from, 'MMDD'), '-' || to_char(valid_to, 'MMDD')), ' ' ORDER BY name, valid_from NULLS FIRST)};
    return sql("SELECT (SELECT $rows FROM $table), (SELECT $rows FROM ${table}_history)");
}

# The messages of a load on a day of 2020, and then what is kept.
sub load {
    my ($day, @rows) = @_;
    my $file = write_file('load.csv', 'parent,name,weight,valid_from,valid_to', map { ",$_" } @rows);
    return join "\n", @{ told('load', '--shares', $file, '--now', "2020-$day") }, kept('shares');
}

subtest 'load' => sub {
    my $march = 'a=2@0301 c=1@0301|a=1-0301 b=1-0301';

    is(load('01-01', 'a,1,,',           'b,1,,'),           'a=1 b=1|', 'the first tree holds for all earlier time');
    is(load('02-01', 'a,1,,',           'b,1,,'),           'a=1 b=1|', 'the same tree again changes nothing');
    is(load('03-01', 'a,2,,',           'c,1,,'),           $march,     'a change, a share that goes and one that comes are dated');
    is(load('02-01', 'a,1,,',           'b,1,,'),           $march,     'an old tree again changes nothing');
    is(load('04-01', 'a,1,2020-02-01,', 'b,1,2020-02-01,'), $march,     '... also with its own date');
    is(load('02-01', 'a,1,,', 'b,5,,'),
        'error: load.csv would change "b" from 2020-02-01 00:00:00+00 on, but shares has a change of 2020-03-01 00:00:00+00. '
            . "Load trees in order of time, or date this one later with --now or valid_from.\nexit 2\n$march",
        'a tree out of order is refused');
    like(load('04-01', 'a,7,2020-02-01,', 'c,1,,'), qr/^exit 2\n\Q$march\E\z/m, 'so is a row out of order');
    is(load('03-01', 'a,3,,',           'c,1,,'),           'a=3@0301 c=1@0301|a=1-0301 b=1-0301',               'a tree of the same time corrects the last');
    is(load('05-01', 'a,3,2020-04-01,', 'b,1,2020-04-01,'), 'a=3@0301 b=1@0401|a=1-0301 b=1-0301 c=1@0301-0401', 'a tree of one date is of that date');
    is(load('06-01', 'a,4,2020-05-01,', 'b,1,,', 'b,9,2999-01-01,'),
        'a=4@0501 b=1@0401-0101|a=1-0301 a=3@0301-0501 b=1-0301 b=9@0101 c=1@0301-0401', 'rows may have dates of their own, even to come');
    is(load('07-01', 'a,4,,', 'b,1,,'), 'a=4@0501 b=1@0401|a=1-0301 a=3@0301-0501 b=1-0301 c=1@0301-0401', 'what is still to come may be taken back');
    is(sql(q{SELECT share_percent(share_tree_agg(name, parent, weight, options), 'a') FROM shares}), 80, 'the table is a tree');

    my @load = ('load', @tree, '--shares-table');
    output(@load, 'loaded');
    my $once = kept('loaded');
    output(@load, 'loaded');
    is(kept('loaded'),                                                         $once,  'a file with its past may be loaded twice');
    is(over($figures, 'report', @jobs, qw(--capacity 4 --shares-table loaded)), $whole, '... and a report uses that past');

    sql('CREATE TABLE taken_history ()', 'CREATE SCHEMA mine', 'CREATE TABLE mine.shares AS TABLE own');
    refuses([ @load, 'own' ],                               'own is not a table of shares that load made', 'a table of your own is left alone');
    refuses([ @load, 'taken' ],                             'taken_history, which exists already',         'so is one with the name of the history');
    refuses([ 'load', @orphan, qw(--shares-table taken2) ], 'has the missing parent',                      'a tree must be whole at all times');
    refuses([ @load, 'taken3', $queue ],                    'queue.csv',                                   'bad jobs stop a good tree');
    is(sql(q{SELECT count(*) FROM pg_class WHERE relname ~ '^taken[23]?$'}), 0, '... and none of these makes a table');
    refuses([ qw(load -d options=-csearch_path=mine), @tree, write_file('finished.csv', 'id,share,cpus,submitted', '1,a,1,2026-01-01') ],
        'shares is not a table of shares that load made', 'a table of your own may have the default name');
    is(sql(q{SELECT to_regclass('mine.jobs')}), q{}, '... and then the jobs are not loaded either');

    my @racing   = map { start(qw(fairshare load --shares-table race --shares), write_file("race$_.csv", 'name,parent,weight', "a,,$_")) } 1 .. 4;
    my @messages = map { messages(finish($_)) } @racing;
    is_deeply([ @messages, sql('SELECT count(*), range_agg(tstzrange(valid_from, valid_to)) FROM (TABLE race UNION ALL TABLE race_history) r') ],
        ['4|{(,)}'], 'loads at once take turns, and leave no gap');
};

my @site   = qw(--site test/data/slurm-site);
my $before = kept('shares');
output('load', @site);
is(kept('shares'), $before, "a site's tree replaces none that came from elsewhere");
output('load', @site, qw(--shares-table shares));
is_deeply(cells('name,percent', 'report', @site, qw(--shares-table shares)), cells('name,percent', 'report', @site), '... unless its table is named');
sql('DROP TABLE shares, shares_history');
output('load', @site);
cmp_ok(sql('SELECT count(*) FROM shares'), '>', 0, '... but it is loaded where there is none');

done_testing();
