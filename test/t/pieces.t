#!/usr/bin/perl
# No result depends on where a large file is cut into pieces. What belongs together lies over 2 MB apart.
use strict;
use warnings;

use Encode qw(decode encode);
use Test::More;

use Fairshare::Command qw(at_present fault told uses);
use Fairshare::Test    qw(output read_file refuses run sql write_bytes);

my @tree = ('--shares', fault('tree.psv'));

# Each of 1,200 jobs has 10 cpus for an hour, and after a resize 100 for nine: 910 core-hours.
subtest 'the rows of a resized job' => sub {
    my $header = "JobID|JobIDRaw|JobName|User|Account|State|Submit|Start|End|Elapsed|AllocCPUS\n";
    my $name   = 'a long name ' x 167;
    my $began  = '2026-11-02T08:00:00';
    my @before = map { "$_|$_|$name|olga|marine|RESIZING|$began|$began|2026-11-02T09:00:00|01:00:00|10\n" } 1 .. 1200;
    my @after  = map { "$_|$_|$name|olga|marine|COMPLETED|$began|$began|2026-11-02T18:00:00|10:00:00|100\n" } 1 .. 1200;
    my %rows   = (together => [ map { ($before[$_], $after[$_]) } keys @before ], apart => [ @before, @after ], reversed => [ @after, @before ]);
    my @day    = qw(--period 2026-11-02T08:00..2026-11-02T18:00);
    my @hours  = ('marine/olga=1092000');

    sql('\i test/data/released/0.1.0/loaded.sql', 'TRUNCATE loaded');
    for my $order (sort keys %rows) {
        my $file = write_bytes('resized', $header, @{ $rows{$order} });

        is_deeply(at_present(@day, '--jobs', $file), \@hours, "may be $order");
        for my $table (qw(jobs loaded)) {
            is_deeply([ @{ told('load', '--jobs-table', $table, $file) }, @{ at_present(@day, '--jobs-table', $table) } ],
                \@hours, "... also when they are loaded into $table");
            sql("TRUNCATE $table");
        }
    }
    is_deeply(at_present(@day, '--jobs', \(join(q{}, $header, @before, @after) =~ s/[|]/ | /gr)), \@hours, 'may have spaces around the bars');
};

# CSV with 1,100 long rows between the first and the last.
sub padded {
    my ($header, $first, $filler, @rest) = @_;
    return join q{}, "$header,note\n$first,\n", ("$filler," . '0' x 2000 . "\n") x 1100, map { "$_,\n" } @rest;
}

# Two tests of a report: of a file, and of a pipe, which cannot be read twice.
sub both_ways {
    my ($text, $options, $expected, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;

    is_deeply(uses(@{$options}, '--jobs', write_bytes('large', $text)), $expected, $name);
    is_deeply([ map { s/standard input/large/r } @{ uses(@{$options}, '--jobs', \$text) } ], $expected, '... through a pipe too');
    return;
}

# marine's job lasts a day or, with the month first, all of January.
sub dates {
    my ($end) = @_;
    return padded('share,cores,start,end', 'marine,1,01/01/2026,02/01/2026', 'soil,1,2026-01-01,2026-01-02', "soil,0,2026-01-01,$end");
}

both_ways(dates('13/01/2026'), \@tree, [qw(marine=24 soil=26400)],  'a late row with the day first settles the first row');
both_ways(dates('01/13/2026'), \@tree, [qw(marine=744 soil=26400)], 'so does one with the month first');
both_ways(dates('2026-01-13'), \@tree,
    [
        'error: large, line 2, column end: "02/01/2026" may have the day or the month first',
        'hint: Say which with --dates dmy or --dates mdy.', 'exit 2',
    ],
    'a date that no row settles is refused');

sub numbers {
    my @amounts = @_;
    return padded('share,status,amount', 'marine,running,"1,500"', 'soil,running,1', map { "soil,running,$_" } @amounts);
}

both_ways(numbers('"0,5"'), \@tree, [qw(marine=1.5 soil=1100.5)],  'a late row with a decimal comma settles the first row');
both_ways(numbers('0.5'),   \@tree, [qw(marine=1500 soil=1100.5)], 'so does one with a decimal point');
both_ways(numbers('1'), \@tree,
    [
        'error: large, line 2, column amount: "1,500" may have decimals or thousands',
        'hint: Say which with --decimal point or --decimal comma.', 'exit 2',
    ],
    'a number that no row settles is refused');
both_ways(numbers('0.5', q{}), \@tree,
    [ qw(marine=1500 soil=1100.5), 'warning: large, line 1104: 1 job left out for lack of an amount' ],
    'rows that were read twice count once, and keep their lines');

# Nearly every cut falls in a character of four bytes, within quotes that hold a line end.
my $waves = "\xf0\x9f\x8c\x8a" x 250;
my $wide  = "share,note,status,amount\r\n" . qq{marine,"$waves\r\n$waves",running,1\r\n} x 2200;
local $ENV{FILE} = write_bytes('wide', $wide);
is_deeply(at_present('--jobs', $ENV{FILE}), ['marine=2200'], 'a cut may fall within a character');

my ($wide_16, $tree_16) = map { encode('UTF-16', decode('UTF-8', $_)) } $wide, read_file($tree[1]);
both_ways($wide_16, [ '--shares', write_bytes('tree', $tree_16), qw(--encoding utf-16) ], ['marine=2200'], '... of UTF-16 too');

my @damaged = ('report', @tree, '--jobs', write_bytes('large', $wide, "soil,\xff,running,1\n"));
refuses(\@damaged,                          'line 4402: the byte 0xff is not UTF-8', 'a late byte that is no text is named by its line');
refuses([ @damaged, qw(--encoding utf-8) ], 'line 4402: the bytes are not utf-8',    '... under --encoding too');

my $screen = run('script', '-qec', qq{fairshare report @tree --jobs "\$FILE" --format csv}, '/dev/null')->{out};
like($screen, qr/reading wide [(]\d+%[)]/, 'a terminal shows how far the reading is');
is($screen =~ s/.*\e\[K//gr =~ tr/\r//dr, output('report', @tree, '--jobs', $ENV{FILE}, qw(--format csv)), '... and that line is erased before the report comes');

done_testing();
