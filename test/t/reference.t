#!/usr/bin/perl
# The reference has every public signature and its comment as the catalog has them, under the headings of the install
# script. A comment in the page says which headings go where. `make docs` writes those parts anew.
use strict;
use warnings;

use File::Copy qw(copy);
use Test::More;
use Fairshare::Test qw(read_file sql write_bytes);

my $page = 'docs/reference.md';

# Each public function's entry, by its name and, for the aggregates called sum, its argument.
my %entries;
for my $row (split /\n/, sql(<<'SQL')) {
SELECT proname, proargtypes[0]::regtype, prokind, pg_get_function_arguments(p.oid), pg_get_function_result(p.oid), description
FROM pg_proc p JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = (p.tableoid, p.oid, 'e'), obj_description(p.oid, 'pg_proc') description
WHERE description NOT LIKE 'support:%' AND description <> 'as for json' ORDER BY p.oid
SQL
    my $short = $row =~ s/DEFAULT/=>/gr =~ s/double precision/float8/gr =~ s/timestamp with time zone/timestamptz/gr =~ s/::\w+(?:\[\])?//gr;
    my ($name, $first, $kind, $arguments, $result, $description) = split /[|]/, $short, 6;
    my $sentence = { a => "Aggregate: $description", w => "Window function: $description" }->{$kind} // ucfirst $description;

    $sentence = $description if $description =~ /^[a-z]+_/;
    $entries{ $name eq 'sum' ? "sum($first" : $name } .= "**`$name`**`($arguments)` → `$result`\\\n$sentence.\n\n";
}

# The script's headings in order, and the entries under each.
my (@headings, %sections, $heading);
for my $line (map { split /\n/, read_file($_) } sort glob 'sql/[0-9]*.sql') {
    if ($line =~ /^-- ([A-Z][^.]*)$/) {
        $heading = $1;
        push @headings, $heading if !grep { $_ eq $heading } @headings;
    }
    my ($name) = $line =~ /^CREATE (?:FUNCTION|AGGREGATE) (sum[(]\w+|\w+)/ or next;
    $sections{$heading} .= delete $entries{$name} // q{};
}
is_deeply([ keys %entries ], [], 'every function stands under a heading');

sub listed {
    my ($list) = @_;
    my @wanted = $list eq 'all others' ? grep { $sections{$_} } @headings : split /; /, $list;
    return delete $sections{$list} if @wanted == 1;
    return join q{}, map { "### $_\n\n" . delete $sections{$_} } @wanted;
}

my $text     = read_file($page);
my $expected = $text =~ s/^(<!-- From the catalog: ([^\n]*) -->\n).*?^(?=<!-- End -->)/"$1\n" . listed($2)/msger;

copy(write_bytes('reference', $expected), $page) if $ENV{UPDATE_DOCS};
is_deeply([ split /\n/, read_file($page) ], [ split /\n/, $expected ], 'the reference is that of the catalog');

done_testing();
