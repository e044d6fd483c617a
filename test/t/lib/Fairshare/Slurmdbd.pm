# slurmdbd's tables of the site larch, the views over them, and how their answers compare with its snapshot and with sreport.
package Fairshare::Slurmdbd;

use strict;
use warnings;

use Exporter   qw(import);
use List::Util qw(uniq);
use Test::More;

use Fairshare::Rows qw(differences faultless);
use Fairshare::Test qw(column csv_rows near read_file rows run sql);

our @EXPORT_OK = qw(copy_tables make_views agrees_with_snapshot agrees_with_sreport);

my @HOUR = qw(--period 2026-12-31T11:00..2026-12-31T12:00 --timezone UTC);

# From a folder with a CSV file for each table.
sub copy_tables {
    my ($folder, $schema) = @_;
    my $columns = csv_rows(read_file("$folder/columns.csv"));

    sql("CREATE SCHEMA $schema");
    for my $table (uniq map { $_->{table} } @{$columns}) {
        my @own = map { qq{"$_->{column}" } . type_of($_->{type}) } grep { $_->{table} eq $table } @{$columns};

        sql("CREATE TABLE $schema.$table (" . join(q{,}, @own) . ')', "\\copy $schema.$table FROM '$folder/$table.csv' CSV HEADER");
    }
    return;
}

sub type_of {
    my ($type) = @_;
    return $type =~ /^bigint/ ? 'numeric' : $type =~ /int/ ? 'bigint' : $type =~ /^double/ ? 'float8' : 'text';
}

# Run the script as it was installed, with these variables.
sub make_views {
    my %variables = @_;
    my $sites     = sql(q{SELECT setting FROM pg_config WHERE name = 'SHAREDIR'}) . '/fairshare/sites';

    return run(qw(psql -Xq), (map { ('-v', "$_=$variables{$_}") } keys %variables), '-f', "$sites/slurmdbd.sql");
}

sub agrees_with_snapshot {
    my ($past, $name) = @_;
    my @now   = ('--now', '2026-12-31T13:22:00');
    my @lines = map { ("report --resource $_", "history --bucket 30min --resource $_", "report --utilization --resource $_") } qw(cpu gpu);

    # Only the snapshot knows the memory of the node that was in maintenance.
    for my $line (@lines, 'report --resource memory --capacity 2000', 'report --qos double', 'waits', 'waits --by partition') {
        my @arguments = (split(q{ }, $line), @HOUR);

        faultless([ differences(rows(@arguments, @now), rows(@arguments, '--site', $past)) ], "$name: $line has the snapshot's rows");
    }
    return;
}

# The rows of one of sreport's files, which are in seconds.
sub sreport {
    my ($path) = @_;
    my ($header, @lines) = map { [ split /[|]/ ] } grep { /[|]/ } split /\n/, read_file($path);
    my @rows;

    for my $line (@lines) {
        push @rows, { map { $header->[$_] => $line->[$_] } keys @{$header} };
    }
    return @rows;
}

sub agrees_with_sreport {
    my ($past, $resource) = @_;
    my $report = rows('report', @HOUR, '--resource', $resource);
    my $used   = column($report, 'executing');

    # What sreport charges to root is maintenance. faro was deleted, so that usage is the account's own.
    $used->{'neuro/faro'} = $used->{neuro} - $used->{'neuro/eskil'};
    my @users = grep { $_->{Login} && $_->{Login} ne 'root' } sreport("$past/sreport-accounts-$resource.psv");

    is(scalar @users, 11, "sreport has the $resource of all users");
    near($used->{"$_->{Account}/$_->{Login}"} * 3600, $_->{Used}, "... and that of $_->{Login} is ours") for @users;

    my ($theirs) = sreport("$past/sreport-utilization-$resource.psv");
    my ($ours)   = @{ rows('report', '--utilization', @HOUR, '--resource', $resource) };

    near(3600 * ($used->{root} + column($report, 'reserved')->{root}), $theirs->{Allocated}, "executing and reserved are Allocated, of $resource");
    near(3600 * $ours->{ $_->[0] }, $theirs->{ $_->[1] }, "$_->[0] is $_->[1]") for [qw(down Down)], [ 'planned_down', 'PLND Down' ], [qw(total Reported)];
    near(3600 * column($report, 'pledged')->{root}, $theirs->{Reported} - $theirs->{Down} - $theirs->{'PLND Down'}, 'the pledges split what was up');
    return;
}

1;
