#!/usr/bin/perl
# Files that were typed, or saved again by another program, give the same result or the true cause.
use strict;
use warnings;

use Test::More;

use Fairshare::Command qw(at_present fault printed told uses);
use Fairshare::Test    qw(read_file refuses sql write_bytes write_file);

# One that a reader would take for a share's gets a warning, and any other only its row.
subtest 'names are exact' => sub {
    my @shares = ('--shares', write_file('shares', 'name,parent,weight', 'hep,,1', 'grün,,1'));
    my $spelt  = sub { uses(@shares, '--jobs', \join q{}, "share,status,amount\n", map { "$_,running,2\n" } @_) };
    my $unlike = sub { qq{warning: jobs of "$_[0]" do not count for the share "$_[1]": the names differ in case, punctuation or Unicode form} };
    my %meant  = ('HEP' => 'hep', 'hep.' => 'hep', 'ｈｅｐ' => 'hep', "gru\xcc\x88n" => 'grün');

    is_deeply($spelt->($_), [ "$_=2", $unlike->($_, $meant{$_}) ], "the spelling $_ is told") for sort keys %meant;
    is_deeply($spelt->(qw(HEP Hep hep)), [ qw(HEP=2 Hep=2 hep=2), $unlike->(qw(HEP hep)) . ' (and so for 1 more)' ], 'two spellings are told once');
    is_deeply($spelt->(qw(astro hep)),   [qw(astro=2 hep=2)],                                                        'another name only has its row');
    is_deeply(printed('check', @shares, '--jobs', \"share,status,amount\nHEP,queued,2\ngrün,running,2\n"), [ $unlike->(qw(HEP hep)) ], 'check tells a spelling too');

    my @strays = (@shares, '--jobs', write_file('strays', 'share,status,partition,cpus,gpus,started,ended', 'astro,running,cpu,2,1,2026-11-01,2026-11-02'));
    my @lines  = (
        map({ "report $_" } q{}, '--resource cpu,gpu', '--period all', '--period all --resource cpu,gpu', '--format html', '--period all --format html'),
        map({ "history $_" } q{}, '--resource cpu,gpu', '--period 2026-11-01 --format csv', '--format html'),
    );
    is_deeply(told(split, @strays), ['warning: no job has a share of the tree; one has "astro"'], "no name of the tree is told by $_") for @lines;
    is_deeply(told('report', @strays, qw(--by partition)),
        ['warning: no job with partition cpu has a share of the tree; one has "astro"'], '... and of one partition');
    unlike("@{ told('report', @strays, qw(--period 2026-10 --format html)) }", qr/of the tree/, '... but not of no jobs');
};

my @tree   = ('--shares', fault('tree.psv'));
my $sshare = read_file($tree[1]);
my $floats = "JobID,JobIDRaw,User,Account,State,AllocCPUS,NNodes\n7_1,8.0,olga,marine,RUNNING,16.0,1.0\n";
my @jobs   = ('--jobs', write_bytes('floats', $floats));

is_deeply(at_present(@jobs), ['marine/olga=16'], 'a data frame may write counts with a decimal');
is_deeply(printed('report', @jobs, '--shares', \($sshare =~ s/^([^|\n]*[|][^|\n]*[|]\d+)/$1.0/mgr)), printed('report', @jobs, @tree), '... and weights');
refuses([ 'report', @tree, '--jobs', write_bytes('fraction', $floats =~ s/16[.]0/16.5/r) ], 'AllocCPUS is "16.5", which is not a count', '... but no fraction');

is_deeply(at_present('--jobs', write_bytes('rounded', $floats =~ s/8[.]0/1.23E+07/r)),
    [ 'error: rounded, line 2: JobIDRaw is "1.23E+07", which is not a count', 'hint: If a spreadsheet has changed the file, use it as Slurm wrote it.', 'exit 2' ],
    'an id that a spreadsheet has rounded is refused');
refuses([ 'report', @tree, '--jobs', write_file('shifted', 'JobID|Account|AllocCPUS|JobName|State', '7|a|b|4|x|RUNNING') ],
    'If a field holds the delimiter', 'so is a row whose fields have shifted');
is_deeply(uses(@jobs, '--shares', write_bytes('total', $sshare, "Total||12|||2|\n")),
    [ 'error: total, line 7: "Total" is not indented under "root", so its place in the tree is unknown', 'exit 2' ], "so is a total under sshare's output");
refuses([ 'report', @jobs, '--shares', write_bytes('flat', $sshare =~ s/^ +//mgr) ],
    'neither ParentName nor the indents of a tree', 'so is that output without its indents');
refuses([ 'report', @tree, '--jobs', write_file('short', 'share,status,amount', 'the end') ], 'line 2: there is 1 field, but the header has 3', 'so is a remark under the rows');

is_deeply(uses(@jobs, '--shares', write_file('header', $sshare =~ /(.*)/)), [ 'marine/olga=16', 'warning: header: no share was found' ], 'a header without shares is told');
sql('CREATE TABLE shares (name text, parent text, weight float8)');
is_deeply(uses(@jobs),                                   [ 'marine/olga=16', 'warning: shares: no share was found' ], 'so is a table without shares');
is_deeply(at_present('--jobs', \"share,status,amount\n"), ['warning: standard input: no job was found'],               'so is a header without jobs');

# The seconds of the first row's runtime and time limit, as read_jobs has them.
sub lengths {
    my ($options, @lines) = @_;
    my $content = join q{}, map { "$_\n" } @lines;
    return sql("SELECT date_part('epoch', elapsed), date_part('epoch', time_limit) FROM read_jobs('$content', '$options') LIMIT 1");
}

my @grouped = ('share,cpus,runtime,time_limit', 'a,1,"4,200","7,200"');
refuses([ qw(replay --cpus 1 --jobs), write_file('grouped', @grouped) ], '"4,200" may have decimals or thousands', 'seconds that read in two ways are refused');
is(lengths('{"decimal": "point"}', @grouped),                                          '4200|7200', 'they have thousands if an option says so');
is(lengths('null', 'share;cpus;runtime;time_limit', 'a;1;4.200;7.200', 'a;1;0,5;60'), '4200|7200', '... or a later row');
is(lengths('null', 'share,cpus,runtime,time_limit', 'a,1,4.200,7.5'),                 '4.2|7.5',   'they may have decimals');
refuses([ qw(replay --cpus 1 --jobs), write_file('grouped', 'share,cpus,submitted,runtime', 'a,1,0,"1,234,567"') ],
    '"1,234,567" is not a duration', '... but not several groups');

done_testing();
