#!/usr/bin/perl
# A file that is replaced keeps its readers, and --split leaves no page of a group that has gone.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::Test qw(output scratch write_file read_file);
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

write_file('under/index.html', read_file(scratch('under/index.html')) =~ s/"a[.]html"/"..\/kept\/a.html"/r);
split_into('under', ['a']);
ok(-e scratch('kept/a.html'), 'nothing is removed outside the folder');

split_into('own', [qw(a b)]);
rename scratch('own/b.html'), scratch('own/mine.html');
write_file('own/index.html', '<ul class="groups">', '<li><a href="mine.html">mine</a></li>');
split_into('own', ['a']);
ok(-e scratch('own/mine.html'), "an index of one's own names nothing for removal");

is(output('report', @jobs, qw(--output -)), output('report', @jobs), '--output - is standard output');

done_testing();
