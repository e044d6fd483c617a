#!/usr/bin/perl
# The throwaway server comes from a template that only its user can have written.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(output scratch write_file);

delete local $ENV{PGDATABASE};
local $ENV{XDG_CACHE_HOME} = scratch('cache');
local $ENV{TZ}             = 'Asia/Tokyo';

my @report = ('report', '--jobs', write_file('runs.csv', 'share,cpus,started,ended', 'a,2,2026-11-01,2026-11-02'));
my $folder = scratch('cache/fairshare');

sub templates { return glob "$folder/*" }

sub inode_after_report {
    my ($name) = @_;
    like(output(@report), qr/\($ENV{TZ}\).* 48 /s, $name);
    return join q{ }, map { (stat)[ 1, 10 ] } templates();
}

my $first = inode_after_report('the first run');
my ($template) = templates();
is_deeply([ map { (stat)[2] & oct 777 } $folder, templates() ], [ oct 700, oct 600 ], 'leaves one private template');
is(inode_after_report('the second run'), $first, '... takes that');

# A link keeps the inode from being used again.
link $template, scratch('first');
chmod oct 620, $template;
isnt(inode_after_report('with one that others can write'), $first, '... another is made');
is((stat $template)[2] & oct 777, oct 600, '... which is private');

truncate $template, 100_000;
is(inode_after_report('with one that is cut short'), q{}, '... it is removed');

chmod oct 770, $folder;
is(inode_after_report('in a folder that others can write'), q{}, '... none is kept');
chmod oct 700, $folder;

inode_after_report('a new one');
local $ENV{TZ} = 'Europe/Berlin';
inode_after_report('in another zone');
is(scalar(() = templates()), 1, '... the earlier one is gone');

done_testing();
