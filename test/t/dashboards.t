#!/usr/bin/perl
# The docs' dashboard: its nightly job catches up, and its panels show the figures of the jobs.
use strict;
use warnings;

use Test::More;

use Fairshare::Docs qw(blocks);
use Fairshare::Test qw(run sql);

my @nightly_row = ('docs/dashboards.md', 'The nightly row');
my @panels_of   = ('docs/dashboards.md', 'Three panels');

# Grafana puts in the variables, and then the macros as quoted times in UTC.
sub expanded {
    my ($query, $share, $from, $to) = @_;
    my $literal = q{'} . $share =~ s/'/''/gr . q{'};
    return $query =~ s/\$[{]share:sqlstring[}]/$literal/gr =~ s/\$__timeFrom[(][)]/'$from'/gr =~ s/\$__timeTo[(][)]/'$to'/gr;
}

local $ENV{PGOPTIONS} = '-c timezone=Europe/Berlin -c client_min_messages=error';
sql('DROP EXTENSION fairshare');
is(run(qw(psql -Xqf docs/sample/load.sql))->{status}, 0, 'the sample is there');

# The sample's days must be over, whatever the clock says.
my $odd = q{o'neil; DROP TABLE shares --};
sql(
    q{UPDATE accounting SET started = started - 2191 * interval '24 h', ended = ended - 2191 * interval '24 h'},
    "UPDATE shares SET name = \$\$$odd\$\$ WHERE name = 'physics'",
    "UPDATE shares SET parent = \$\$$odd\$\$ WHERE parent = 'physics'",
    map { s/2026-/2020-/gr } (blocks(@nightly_row, 'sql'))[0], (blocks(@panels_of, 'sql'))[0]
);

my ($nightly) = (blocks(@nightly_row, 'pgsql'))[0] =~ /cron[.]schedule[(]'\w+', '[\d* ]+', '(.*)'[)]/;
my $stored    = q{SELECT count(*), md5(string_agg(t::text, '' ORDER BY during)) FROM timelines t WHERE lower(during) < '2020-11-30'};
my $before    = sql($stored);

sql(q{DELETE FROM timelines WHERE lower(during) >= '2020-10-20'});
for my $case ('catches up', 'may run again') {
    sql($nightly);
    is(sql($stored), $before, "the nightly job $case");
}
is(sql(q{SELECT max(upper(during)) > now() - interval '26 hours' AND count(*) = max(upper(during))::date - date '2020-10-01' FROM timelines}),
    't', '... and has stored each day until yesterday');

my $role = "grafana_$$";
my ($variable, @panels) = blocks(@panels_of, 'grafana');

sql("CREATE ROLE $role", "GRANT SELECT ON timelines, shares, nodes TO $role");
like(sql("SET ROLE $role", $variable), qr/^\Q$odd\E$/m, 'the variable lists the shares');
is(scalar @panels, 3, 'there are three panels');

# A range, and the days that it touches in Berlin.
my %days_of = (
    '2020-10-20T09:13:27.512Z 2020-11-03T23:30:00.001Z' => '2020-10-20..2020-11-05',
    '2020-10-24T22:00:00Z 2020-10-25T23:00:00Z'         => '2020-10-25',
    '2019-01-01T00:00:00Z 2020-10-03T12:00:00Z'         => '2020-10-01..2020-10-04',
);
for my $number (keys @panels) {
    for my $range (sort keys %days_of) {
        my $query   = expanded($panels[$number], $odd, split q{ }, $range);
        my $of_jobs = $query =~ s/stored_days[(].*?[)]/lower('$days_of{$range}')/r =~ s/'timelines'/'accounting'/r;
        my $rows    = sql("SET ROLE $role", $query);

        ok($rows =~ /\d/ && $rows eq sql($of_jobs), "panel $number, $range: the figures are those of the jobs");
    }
    is(sql(expanded($panels[$number], 'science', '2019-01-01T00:00:00Z', '2019-02-01T00:00:00Z')), q{}, '... and before the first day there are none');
    like(sql(expanded($panels[$number], 'science', '2020-11-01T00:00:00Z', '2999-01-01T00:00:00Z')), qr/\d/, '... but a range may reach past the last');
}
sql("DROP OWNED BY $role", "DROP ROLE $role");

done_testing();
