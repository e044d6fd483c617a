#!/usr/bin/perl
# The options that say how files are read, and how time and the tree are cut.
use strict;
use warnings;

use Encode     qw(decode encode);
use List::Util qw(uniq);
use Test::More;

use Fairshare::Command qw(at_present fault in_november printed seen told uses);
use Fairshare::Test    qw(read_file refuses scratch sql write_bytes write_file);

my @tree = ('--shares', fault('tree.psv'));

subtest '--encoding' => sub {
    my %text = (shares => "name,parent,weight\ngrün€,,1\n", jobs => "share,status,amount\ngrün€,running,3\n");
    my $file = sub {
        my ($part, $encoding, @more) = @_;
        return ("--$part", write_bytes("$part.$encoding", encode($encoding, decode('UTF-8', $text{$part})), @more));
    };

    is_deeply(uses($file->('shares', $_), $file->('jobs', $_), '--encoding', $_), ['grün€=3'], "$_ is that of all files") for qw(cp1252 utf-16 UTF-16BE);
    refuses([ 'report', $file->(qw(shares cp1252)), $file->(qw(jobs utf-8)) ], 'shares.cp1252, line 2: the byte 0xfc is not UTF-8', 'none is guessed');
    refuses([ 'report', $file->(qw(shares utf-8)), $file->(qw(jobs utf-16)) ], 'Name its encoding with --encoding, such as utf-16', '... but UTF-16 is hinted at');
    is_deeply(at_present($file->(qw(jobs cp1252), "soil\x81,running,1\n"), qw(--encoding cp1252)),
        [ 'error: jobs.cp1252, line 3: the bytes are not cp1252, as --encoding says', 'exit 2' ], 'a byte that it lacks is refused');
    is_deeply(at_present($file->(qw(jobs utf-8)), qw(--encoding runes)),
        [ 'error: --encoding is "runes", which is not among those of iconv --list', 'exit 2' ], 'an unknown one is refused');
};

# In Tokyo, November ends at 15:00 UTC.
subtest '--timezone' => sub {
    my @jobs = ('--jobs', write_file('zones', 'share,cores,start,end',
        'marine,1,2026-11-01 00:00Z,2026-11-01 01:00Z', 'marine,1,2026-11-30 14:00Z,2026-11-30 18:00Z', 'soil,1,2026-11-30 22:00,2026-12-01 02:00'));

    is_deeply(in_november(@jobs, qw(--timezone UTC)),        [qw(marine=5 soil=2)], 'bounds the period');
    is_deeply(in_november(@jobs, qw(--timezone Asia/Tokyo)), [qw(marine=2 soil=2)], 'moves it, and the times without an offset with it');
    {
        local $ENV{PGTZ} = 'Asia/Tokyo';
        is_deeply(in_november(@jobs), [qw(marine=2 soil=2)], "is libpq's by default");
    }
    is_deeply(at_present('--jobs', write_file('autumn', 'share,cores,start,end', 'marine,1,2026-10-25,2026-10-26'), qw(--timezone Europe/Berlin)),
        ['marine=25'], 'may have a day of 25 hours');
    refuses([ 'report', @jobs, qw(--timezone Mars/Olympus) ], '"Mars/Olympus"', 'must exist');
    refuses([ 'report', @jobs, '--timezone', $_ ], 'not the name of a zone', "is no offset such as $_") for qw(+02:00 UTC2);
};

# Two cpus from 18:00 on 30 November until 06:00.
my @night = (@tree, '--jobs', write_file('night', 'JobID|User|Account|State|Start|End|AllocCPUS',
    '1|olga|marine|COMPLETED|2026-11-30T18:00:00|2026-12-01T06:00:00|2'));

subtest '--bucket' => sub {
    my @history = ('bucket,used', 'history', @night, qw(--depth 1));

    is_deeply(seen(@history), [ '2026-11-30 00:00:00+00,12', '2026-12-01 00:00:00+00,12' ], 'is a day by default');
    is_deeply(seen(@history, '--bucket', '5 hours'),
        [ '2026-11-30 18:00:00+00,10', '2026-11-30 23:00:00+00,10', '2026-12-01 04:00:00+00,4' ], 'may be hours');
    is_deeply(seen(@history, '--bucket', '1 month', qw(--timezone Asia/Tokyo)),
        [ '2026-11-01 00:00:00+09,12', '2026-12-01 00:00:00+09,12' ], "may be a zone's month");
    refuses([ 'history', @night, qw(--bucket often) ],    '--bucket is "often"', 'must be a length of time');
    refuses([ 'history', @night, '--bucket', '0 days' ], 'bucket',              '... and more than none');
};

sub names_shown {
    my @options = @_;
    return join q{ }, uniq sort map { /root|marine|olga/g } @{ printed('report', @night, qw(--period all), @options) };
}

for my $format (qw(text csv json prometheus html)) {
    is_deeply([ map { names_shown('--format', $format, @{$_}) } [qw(--depth 1)], [qw(--depth 2)], [] ],
        [ 'root', 'marine root', 'marine olga root' ], "--depth cuts the tree in $format");
}
refuses([qw(report --depth 0)], 'not a whole number from 1', '--depth begins at 1');

my @check = ('check', '--shares', fault('ab.csv'),
    '--jobs', write_file('deferred', 'JobID|Account|State|Eligible|AllocCPUS', '1|a|PENDING|2001-01-02T00:00:00|4'));
my $caveat = '--now only tells which jobs are still deferred: the statuses are those of the input';
is_deeply(printed(@check, qw(--now 2001-01-01)), ["warning: $caveat"], 'a job that is not eligible at --now is not starved');
is_deeply(printed(@check, qw(--now 2001-01-03)),
    [ 'a is running 0 of the 4 it is entitled to (0%), with 4 queued.', q{}, "Note: $caveat", "warning: $caveat", 'exit 1' ], '... but later it is');

subtest 'several files' => sub {
    my $header = 'JobID|User|Account|State|AllocCPUS';
    my @files  = (
        write_file('folder/1', $header,               '1|olga|marine|RUNNING|1', '2|olga|marine|RUNNING|2'),
        write_file('folder/2', $header,               '2|olga|marine|RUNNING|2', '3|quin|soil|RUNNING|4'),
        write_file('folder/3', 'share,status,amount', 'soil,running,8'),
    );
    my @all = qw(marine/olga=3 soil/quin=4 soil=8);

    is_deeply(at_present('--jobs', @files),                                      \@all, 'count a job once');
    is_deeply(at_present('--jobs', $files[0], \read_file($files[1]), $files[2]), \@all, 'may have standard input among them');
    is_deeply(at_present('--jobs', @files[ 0, 1 ], '--jobs', $files[2]),         \@all, 'may follow a repeated --jobs');
    is_deeply(at_present('--jobs', $files[0], fault('amount-missing.csv')),
        [ qw(marine/olga=3 marine=8), 'warning: amount-missing.csv, line 3 and later: 2 jobs left out for lack of an amount (in sacct, add ReqTRES and AllocTRES)' ],
        'each count their own lines');

    write_bytes("exports/$_", read_file(fault($_))) for qw(joined-array.psv pending-newer.psv);
    is_deeply([ @{ told('load', scratch('exports')) }, sql('SELECT count(*) FROM jobs') ], [2], 'may be a folder, for load');
    mkdir scratch('empty');
    refuses([ 'report', '--jobs', scratch('empty') ], 'has no files', '... but no empty one');

    write_file('folder/.hidden', 'rubbish');
    my @inside = ('--jobs', scratch('folder'), '--shares', write_bytes('folder/tree.psv', read_file(fault('tree.psv'))));
    is_deeply(uses(@inside), \@all, 'may be a folder that holds the shares too, and a hidden file');
    push @inside, '--nodes', write_file('folder/nodes', 'name,cpus,memory', 'n1,15,32G');
    is_deeply(uses(@inside),                                                  \@all, '... and the nodes');
    is_deeply(told('check', @inside, '--state', write_file('folder/state', q{})), [],    '... and the state of alerts');
};

subtest 'files without a header' => sub {
    my @jobs   = ('--jobs',   fault('header-none.psv'));
    my @header = ('--header', 'JobID,User,Account,State,Start,End,Elapsed,AllocCPUS');
    my @shares = ('--shares', fault('sshare-noheader.psv'));

    is_deeply(in_november(@jobs, @header), ['marine/olga=16'], "--header names sacct's fields");
    is_deeply(at_present('--jobs', \"marine;running;2\n", '--header', 'share,status,amount'), ['marine=2'], '... or the columns of CSV');
    is_deeply(uses(qw(--period 2026-11 --now 2026-12-05), @jobs, @header, @shares, '--shares-header', 'Account,User,RawShares,NormShares,RawUsage'),
        ['marine/olga=16'], "--shares-header names sshare's fields");
    is_deeply(uses('--shares', \"marine,,1\n", '--shares-header', 'name,parent,weight', '--jobs', fault('start-only.psv'), qw(--executing completed)),
        ['marine=8'], '... or the columns of CSV');
    refuses([ 'report', @tree,   @jobs ],                       'without a header with --header',        'jobs ask for the one');
    refuses([ 'report', @shares, '--jobs', fault('held.psv') ], 'without a header with --shares-header', 'shares ask for the other');
    refuses([ 'report', @tree,   @jobs, '--header', 'JobID,User,AllocCPUS' ], 'line 1: there are 8 fields, but the header has 3', 'it must name every field');
};

done_testing();
