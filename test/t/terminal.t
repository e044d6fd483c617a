#!/usr/bin/perl
# Users' text stays text: its control characters are spelled out in all that a person reads.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::Test qw(fairshare output rows column sql write_file);
use IPC::Run        ();
use Test::More;

# ESC, a line break, a tab, DEL, CSI, a right-to-left override, an isolate and the separator of lines.
my $odd     = "x\e[2J\nLINE\t\x7f\xc2\x9b\xe2\x80\xae\xe2\x81\xa7\xe2\x80\xa8y";
my $spelled = 'x\x1b[2J\x0aLINE\x09\x7f\u009b\u202e\u2067\u2028y';
my $in_line = $odd =~ s/\n/\\x0a/r;
my $control = qr/[\x00-\x09\x0b-\x1f\x7f] | \xc2[\x80-\x9f] | \xe2\x80[\xa8-\xae] | \xe2\x81[\xa6-\xa9] | \nLINE/x;

my @tree = ('--shares', write_file('tree.csv', 'name,parent,weight', qq{"$odd",,1}, 'plain,,1'));
my @jobs = (
    '--jobs',
    write_file(
        "jobs $odd.csv",
        'id,share,status,partition,qos,cpus,gpus,submitted,started,ended,estimate',
        (map { qq{$_,plain,completed,"$odd",q,4,0,2026-11-01 00:00,2026-11-01 0$_:00,2026-11-01 0$_:59,3600} } 1 .. 4),
        (map { qq{1$_,"$odd",completed,"$odd",q,4,0,2026-11-01 00:00,2026-11-01 0$_:00,2026-11-01 0$_:59,3600} } 5 .. 8),
        qq{20,plain,running,"$odd","$odd",4,0,2026-11-02 00:00,2026-11-02 00:00,,86400},
        qq{21,"$odd",pending,"$odd","$odd",4,0,2026-11-02 00:00,,,3600},
        qq{22,"$odd",pending,"$odd","$odd",64,0,2026-11-02 00:00,,,3600},
        qq{23,"stray $odd","$odd","$odd",q,,,2026-11-02 00:00,,,3600},
    )
);
my @nodes  = ('--nodes',  write_file('nodes.csv',  'name,cpus,memory,partitions', qq{n1,4,16G,"$odd"}));
my @grants = ('--grants', write_file('grants.csv', 'share,amount',                qq{"$odd",1}));
my @usage  = ('--shares', write_file('usage.psv',  'Account|User|RawShares|RawUsage', 'root|||14', " root|$in_line|1|5", ' root|plain|1|9'));
my @now    = ('--now',    '2026-11-02 01:00');
my @all    = (@tree, @jobs, @now);

for (
    [ 'report',                      'report',  @tree,  @jobs, qw(--by partition) ],
    [ 'several resources',           'report',  @all,   qw(--resource cpu --resource gpu --by qos) ],
    [ 'a period',                    'report',  @all,   qw(--period all --unit), $odd ],
    [ 'history',                     'history', @all,   qw(--by partition) ],
    [ 'check',                       'check',   @all,   qw(--by partition) ],
    [ 'waits',                       'waits',   @all,   qw(--by partition) ],
    [ 'budget',                      'budget',  @all,   @grants, '--partition', $odd ],
    [ 'its alerts',                  'budget',  @all,   @grants, qw(--before 1d) ],
    [ 'fit',                         'fit',     @jobs,  @nodes ],
    [ 'queue',                       'queue',   @all,   @nodes, '--partition', $odd ],
    [ 'why',                         'why',     '21',   @all,   @nodes ],
    [ 'a verdict',                   'why',     $in_line, qw(--versus plain), @usage ],
    [ 'replay',                      'replay',  @all,   @nodes, qw(--by partition) ],
    [ 'tune',                        'tune',    @all,   qw(--cpus 4 --period 2026-11-01 --target), "$odd=70" ],
    [ 'an error of the command',     'report',  @tree,  @jobs, '--under', "no $odd" ],
    [ 'an error of the extension',   'report',  @jobs,  '--shares', write_file('twice.csv', 'name,parent,weight', (qq{"$odd",,1}) x 2) ],
    [ 'a file that is missing',      'report', '--jobs', $odd ],
    [ 'an option that is not known', 'report', "--$odd" ],
    )
{
    my ($name, @line) = @{$_};
    my $result = fairshare(@line);
    my $told   = $name =~ /error|missing|known/ ? $result->{err} : $result->{out};
    unlike("$result->{out}$result->{err}", $control, "$name: no control character");
    like($told, qr/\Q$spelled\E/, '... and the name is spelled out') or diag($result->{err});
}

like(fairshare('report', '--jobs', "\x9b2J")->{err}, qr/"\\x9b2J"/, 'so is a byte that is not UTF-8');
like(fairshare('report', '--jobs', 'grün€')->{err},  qr/"grün€"/,   'other letters stay');

my @table = grep { /[|]/ && !/[[(][#.|]/ } split /\n/, output('report', @tree, @jobs);
is(scalar(keys %{ { map { index($_, q{|}) => 1 } @table } }), 1, "a table's columns stay in line");
is(sql("SELECT count(*) FROM share_chart((SELECT share_tree_agg(U&'a\\009b\\202e', NULL, 1)), '{\"usage\":[]}') line WHERE starts_with(line, 'a\\u009b\\u202e ')"),
    1, "the extension's chart spells them out too");

is(column(rows('report', @tree, @jobs), 'queued')->{$odd}, 68, 'CSV for a program has the name as it is');
IPC::Run::run([ 'fairshare', 'report', @tree, @jobs, qw(--format csv) ], '<', \undef, '>pty>', \my $screen, '2>', \my $unused);
unlike($screen =~ s/\r\n/ /gr, $control, 'but not on a terminal');

done_testing();
