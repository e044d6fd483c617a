#!/usr/bin/perl
# A file that is replaced keeps its readers, and --split leaves no page of a group that has gone.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::Test qw(output refuses scratch write_bytes write_file read_file);
use File::Basename  qw(basename);
use File::Copy      qw(copy);
use Test::More;

my @jobs = ('--jobs', write_file('jobs.csv', 'share,status,amount', 'a,running,1'));

sub split_into {
    my ($folder, $groups, @more) = @_;
    my $tree = write_file('tree.csv', 'name,parent,weight', map { qq{"$_",,1} } @{$groups});
    return output('report', '--shares', $tree, @jobs, qw(--split 1 --output), scratch($folder), @more);
}

sub files_in {
    my ($folder) = @_;
    return [ sort map { basename($_) } glob scratch("$folder/*") ];
}

sub access_of {
    my ($path) = @_;
    my ($mode, $owner, $group) = (stat $path)[ 2, 4, 5 ];
    return sprintf '%o %d %d', $mode & oct 7777, $owner, $group;
}

# Root can give a file to anybody, and a user to another of their groups.
my ($owner, $group) = $> == 0 ? (1, 2) : ($>, (split q{ }, $))[-1]);
split_into('kept', [qw(a b)]);
my @files = (write_file('out.txt', 'old'), write_file('state', 'old'), scratch('kept/a.html'), scratch('kept/index.html'));
chown $owner, $group, @files;
chmod oct 640, @files;
output('report', @jobs, '--output', $files[0]);
output('check',  @jobs, '--state',  $files[1]);
split_into('kept', [qw(a b)], qw(--title New));
is(access_of($_), "640 $owner $group", basename($_) . ' keeps its mode, owner and group') for @files;
unlike(read_file($_), qr/\Aold|Share report/, '... and is new') for @files;

my @gone = ('b', 'R&D/x.y', "tab\there", 'long' x 60);
split_into('site', [ 'a', @gone ]);
is(scalar @{ files_in('site') }, 6, 'each group has a page, beside the index');
copy(scratch('site/b.html'), scratch("site/$_")) for 'b-november.html', 'b.html.bak';
write_file('site/notes.html', '<!DOCTYPE html>', '<title>Share report: notes</title>');
output('report', @jobs, qw(--format html --output), scratch('site/committee.html'));
symlink 'b-november.html', scratch('site/link.html');
my @foreign = qw(b-november.html b.html.bak committee.html link.html notes.html);
split_into('site', [qw(a c)], qw(--title Other));
is_deeply(files_in('site'), [ sort qw(a.html c.html index.html), @foreign ],
    'the pages of groups that have gone are removed, and no other file');

write_file('site/c.html', 'my own words');
split_into('site', ['a'], qw(--title Other));
is(read_file(scratch('site/c.html')), "my own words\n", "a file of one's own in a page's place stays");

# --under makes the very page that --split would.
split_into('under', [qw(a b)]);
rename scratch('under/b.html'), scratch('b.html');
split_into('under', ['a']);
rename scratch('b.html'), scratch('under/b.html');
split_into('under', ['a']);
is_deeply(files_in('under'), [qw(a.html b.html index.html)], 'a page that the index does not list stays');

# One group's page is made again.
split_into('again', [qw(a b c)]);
my $whole = read_file(scratch('again/index.html'));
split_into('again', [qw(a b c)], qw(--under a --title New));
is_deeply(files_in('again'), [qw(a.html b.html c.html index.html)], '--under removes no page outside its branch');
is(read_file(scratch('again/index.html')), $whole, '... and leaves their index');
like(read_file(scratch('again/a.html')), qr/<title>New/, '... but replaces its own');
for my $groups ([qw(a b)], ['a']) {
    my $tree = write_file('tree.csv', 'name,parent,weight', 'top,,1', map { "$_,top,1" } @{$groups});
    output('report', '--shares', $tree, @jobs, qw(--split 2 --under top --output), scratch('branch'));
}
is_deeply(files_in('branch'), [qw(a.html index.html)], "in a branch's own folder, a group that has gone is removed");

write_file('under/index.html', read_file(scratch('under/index.html')) =~ s/"a[.]html"/"..\/kept\/a.html"/r);
split_into('under', ['a']);
ok(-e scratch('kept/a.html'), 'nothing is removed outside the folder');

split_into('own', [qw(a b)]);
rename scratch('own/b.html'), scratch('own/mine.html');
write_file('own/index.html', '<ul class="groups">', '<li><a href="mine.html">mine</a></li>');

my @report  = ('report', @jobs, qw(--split 1 --output));
my @invoice = (qw(invoice --period 2026-01 --split 1 --prices), write_file('prices.csv', 'resource,price', 'cpu,1'),
    '--jobs', write_file('runs.csv', 'share,cpus,started,ended', 'a,1,2026-01-01,2026-01-02'), '--output');

sub contents {
    my ($folder) = @_;
    return { map { $_ => read_file(scratch("$folder/$_")) } @{ files_in($folder) } };
}

sub left_alone {
    my ($line, $folder, $message, $name) = @_;
    my $before = contents($folder);

    refuses([ @{$line}, scratch($folder) ], $message, $name);
    return is_deeply(contents($folder), $before, '... and the folder is as it was');
}

left_alone(\@report, 'own', 'index.html" was not made by --split', "an index of one's own is refused");
write_file('mine/a.html', 'my own words');
left_alone(\@report, 'mine', 'a.html" was not made by --split', "so is a file in a page's place");
split_into('reports', [qw(a b)]);
left_alone(\@invoice, 'reports', 'another subcommand than invoice', 'invoices do not replace reports');
output(@invoice, scratch('invoices')) for 1, 2;
left_alone(\@report, 'invoices', 'another subcommand than report', 'nor reports invoices');

# The pages of 0.2.0 name no subcommand.
my $reports = contents('reports');
write_file("reports/$_", $reports->{$_} =~ s/<meta name="generator".*\n//r) for keys %{$reports};
left_alone(\@invoice, 'reports', 'another subcommand than invoice', 'nor the pages of 0.2.0');
split_into('reports', ['a']);
is_deeply(files_in('reports'), [qw(a.html index.html)], '... which a report takes for its own');

my %others = (
    CSV             => "share,amount\na,100\n",
    'a table'       => "share\tamount\na\t100\n",
    prose           => "Ask a about it.\n",
    JSON            => "[\n1\n]\n",
    'a binary file' => "\0\1\n",
    'a bare word'   => 'a',
);
for my $kind (sort keys %others) {
    my $path = write_bytes('other', $others{$kind});

    refuses([ 'check', @jobs, '--state', $path ], 'is no file of --state', "$kind is no state");
    is(read_file($path), $others{$kind}, '... and stays');
}
like(output('check', @jobs, '--state', write_file('old', 'gone/ann')), qr/\ANo share is starved any more/, 'a state of 0.2.0 may name a share that has gone');
refuses([ 'check', @jobs, map { ($_, scratch('both')) } qw(--state --output) ], 'need a file each', 'the output is not the state');

write_file("snapshot/$_", read_file("test/data/slurm-site/$_")) for map { basename($_) } glob 'test/data/slurm-site/*.{txt,psv}';
refuses([ 'check', '--site', scratch('snapshot'), $_, scratch('snapshot/sacct.psv') ], 'is an input', "$_ is no file of the snapshot, even one that is not read")
    for qw(--output --state);

is(output('report', @jobs, qw(--output -)), output('report', @jobs), '--output - is standard output');

done_testing();
