#!/usr/bin/perl
# At a real site's size, an answer is the same from the snapshot, from the database that it was loaded into,
# and in SQL. DATA_DIR is the folder of university.tar.xz.
use strict;
use warnings;

use JSON::PP qw(decode_json);
use Test::More;

use Fairshare::Rows qw(differences faultless);
use Fairshare::Test qw(csv_rows fairshare output read_file run scratch sql);

my $unpacked = run('tar', '-xJf', "$ENV{DATA_DIR}/university.tar.xz", '-C', scratch(q{}));
BAIL_OUT($unpacked->{err}) if $unpacked->{status};

my @site  = ('--site', scratch('university'));
my $zone  = 'options => \'{"timezone": "UTC"}\'';
my @forms = (
    [ 'report --resource cpu,gpu',                  "fairshare_report(resource => 'cpu,gpu')" ],
    [ 'report --period 2026-11 --resource billing', "fairshare_report(period => '2026-11', resource => 'billing', $zone)" ],
    [ 'history --period 2026-11 --depth 3',         "fairshare_history(period => '2026-11', depth => 3, $zone)" ],
    [ 'check',                                      'fairshare_check()' ],
    [ 'waits --period 2026-11',                     "fairshare_waits(period => '2026-11', $zone)" ],
    [ 'budget --grants ' . scratch('grants.csv'),   "fairshare_budget($zone)" ],
);

sub command_rows {
    my @arguments = @_;
    return csv_rows(fairshare(@arguments, qw(--timezone UTC --format csv))->{out});
}

output('load', @site);
my ($headings) = read_file(scratch('grants.csv')) =~ /^(.*)/;
sql('CREATE TABLE grants (' . ($headings =~ s/(\w+)/"$1" text/gr) . ')', "\\copy grants FROM '@{[ scratch('grants.csv') ]}' CSV HEADER", 'ANALYZE');
for (@forms) {
    my ($line, $function) = @{$_};
    my $expected = command_rows(split(q{ }, $line), @site);
    my @columns  = keys %{ $expected->[0] // {} };
    my $in_sql   = csv_rows(run(qw(psql -Xq --csv -c), 'SET timezone = UTC', '-c', "SELECT * FROM $function")->{out});

    # The further columns of a grant are one in SQL.
    %{$_} = (%{$_}, %{ decode_json($_->{details} || '{}') }) for @{$in_sql};
    ok(scalar @{$expected}, "$line has rows");
    is_deeply(command_rows(split q{ }, $line), $expected, "$line: from the database");
    faultless([ differences([ map { +{ %{$_}{@columns} } } @{$in_sql} ], $expected) ], "$line: in SQL");
}

done_testing();
