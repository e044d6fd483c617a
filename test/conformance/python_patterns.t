#!/usr/bin/perl
# Seeded patterns, and the recorded ones, against Python's own re.match.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::PythonPatterns qw(recorded_cases verdicts);
use Fairshare::Test           qw(run write_file);
use JSON::PP;
use List::Util qw(head sample);
use Test::More;

my $json = JSON::PP->new->ascii;

sub python_says {
    my @cases  = @_;
    my $result = run('python3', '-W', 'ignore', '-c', <<'PYTHON', write_file('python.json', $json->encode(\@cases)));
import json, re, sys
for pattern, text, *_ in json.load(open(sys.argv[1])):
    try:
        print("yes" if re.match(pattern, text) else "no")
    except (re.error, OverflowError):
        print("error")
PYTHON
    BAIL_OUT($result->{err}) if $result->{status};
    return split /\n/, $result->{out};
}

is(run(qw(scripts/need python3))->{status}, 0, 'Python is there');
my @recorded = recorded_cases();
is_deeply([ map { $_->[2] } @recorded ], [ python_says(@recorded) ], "the recorded results are Python's");

my @letters = (qw(a a a b b A _ 1 -), q{ }, "\n");
my @atoms   = (@letters, qw(. . ^ $ \b \A \Z \w \W \d \D \s \S \n \x61 \- [ab] [^a] [a-b] [^\W_] []a] [\s-] [A-a] { } ]), "\x{e9}", '(?#a)');
my @repeats = ((q{}) x 12, qw(* + ? *? +? ?? {2} {0}), '{,2}', '{1,}', '{1,2}', '{,}');
my @groups  = ('(', '(', '(?:', '(?=', '(?!', '(?<=', '(?<!', '(?i:', '(?-i:', '(?ms:', '(?P<n>');
my @noise   = (split(//, '()[]{}|\\^$*+?-,:=!<>#P012abixBy'), '(?');

sub some {
    my ($most, $make) = @_;
    return map { $make->() } 0 .. int rand $most;
}

sub pattern {
    my ($depth) = @_;
    my $item = sub { ($depth > 0 && rand() < 0.35 ? sample(1, @groups) . pattern($depth - 1) . ')' : sample(1, @atoms)) . sample(1, @repeats) };
    return join q{|}, some(1.4, sub { join q{}, some(3, $item) });
}

srand($ENV{TEST_SEED} // 1);
my @cases;
for my $number (1 .. 6000) {
    my $pattern = $number % 4 ? sample(1, (q{}) x 5, '(?i)', '(?m)', '(?s)') . pattern(2) : join q{}, some(7, sub { sample(1, @noise) });
    my @alphabet = $number % 4 ? (@letters, ("\x{e9}") x ($number % 5 == 0)) : @noise;

    push @cases, map { [ $pattern, join q{}, map { sample(1, @alphabet) } 1 .. $_ ] } 0, 1, 2, 3, 3, 5;
}

my @python = python_says(@cases);
my @ours   = verdicts(@cases);
my (%count, @wrong);
for (keys @cases) {
    my $is_refused = index($ours[$_], qq{Python pattern "$cases[$_][0]"}) >= 0;

    $count{ $is_refused && $python[$_] ne 'error' ? 'unread' : $python[$_] }++;
    push @wrong, $json->encode($cases[$_]) . ": $ours[$_], and not $python[$_]" if !$is_refused && $ours[$_] ne $python[$_];
}
note($json->canonical->encode(\%count));
is_deeply([ head(10, @wrong) ], [], 'no pattern is read in another way');
cmp_ok($count{$_},     '>', @cases / 10, "many cases give $_") for qw(yes no error);
cmp_ok($count{unread}, '<', @cases / 20, 'few that Python reads are refused');

done_testing();
