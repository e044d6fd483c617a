#!/usr/bin/perl
# Ordinary records of each scheduler that are easy to count wrongly: from the file, and after `load`.
use strict;
use warnings;

use Fairshare::Test qw(output rows column near read_file);
use JSON::PP        qw(decode_json);
use Test::More;

chdir 'test/data/schedulers' or BAIL_OUT("test/data/schedulers: $!");

sub check {
    my ($case, $source, @arguments) = @_;
    my $rows = rows(@arguments);
    for my $expected (@{ $case->{expect} }) {
        near(column($rows, $expected->{column})->{ $expected->{row} }, $expected->{value}, "$case->{name}, $source: $expected->{row}");
    }
    return;
}

for my $case (@{ decode_json(read_file('cases.json')) }) {
    my ($command, $files) = "@{ $case->{args} }" =~ /\A(\w+) --jobs (.*?) --/;
    my @files = split / /, $files;
    my @rest  = @{ $case->{args} }[ 2 + @files .. $#{ $case->{args} } - 2 ];
    my $table = $case->{name} =~ tr/-A-Z/_a-z/r;

    check($case, 'file', $command, '--jobs', @files, @rest);
    output('load', @files, qw(--timezone UTC --jobs-table), $table) for 1 .. 2;
    check($case, 'loaded twice', $command, '--jobs-table', $table, @rest, $command eq 'waits' ? qw(--period all) : ());
}

done_testing;
