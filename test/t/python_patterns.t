#!/usr/bin/perl
# A pattern of Python's is read as Python reads it, or refused by name. make conformance checks the recorded cases against Python.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::PythonPatterns qw(recorded_cases verdicts);
use List::Util                qw(zip);
use Test::More;

sub names_pattern {
    my ($message, $pattern) = @_;
    return index($message, qq{Python pattern "$pattern"}) >= 0;
}

my @cases = recorded_cases();
for (zip \@cases, [ verdicts(@cases) ]) {
    my ($pattern, $text, $expected, $got) = (@{ $_->[0] }, $_->[1]);
    is(names_pattern($got, $pattern) ? 'error' : $got, $expected, JSON::PP->new->ascii->encode([ $pattern, $text ]));
}

# Python reads these, at least in some version.
my @unread = (
    (map { [ $_, 'a' ] } '(a)\1', '(?P<n>a)(?P=n)', '(?>a)', 'a++', '(a)?(?(1)b)', 'a{256}', '\B', '\101', '(?x)a', '(?a)a', 'a(?i)'),
    (map { [ $_, "\x{e9}" ] } '\w', '\b', '[^\d]', '(?i)k', "(?i)\x{c9}"),
);
for (zip \@unread, [ verdicts(@unread) ]) {
    my ($case, $got) = @{$_};
    ok(names_pattern($got, $case->[0]), 'refused: ' . JSON::PP->new->ascii->encode($case));
}

done_testing();
