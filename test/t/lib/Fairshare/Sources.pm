# Each way in which a site of Fairshare::Site can reach the command.
package Fairshare::Sources;

use strict;
use warnings;

use Exporter   qw(import);
use File::Path qw(make_path);
use List::Util qw(pairkeys);

use Fairshare::Clock     qw(ZONE HOUR wall);
use Fairshare::SlurmText qw(associations sacct snapshot sshare);
use Fairshare::Test      qw(fairshare run scratch sql write_file);

our @EXPORT_OK = qw(sources provide arguments);

my @sources = (
    'CSV'             => \&csv_files,
    'sacct'           => \&sacct_files,
    'snapshot'        => \&snapshot_folder,
    'Slurm'           => \&mock_slurm,
    'PBS log'         => \&pbs_files,
    'loaded CSV'      => sub { loaded(csv_files(@_),       @_) },
    'loaded snapshot' => sub { loaded(snapshot_folder(@_), @_) },
    'plain table'     => \&plain_tables,
);

sub sources { return pairkeys @sources }

# Write a site's files, or make its tables, with its tree "plain", "dated" or "none". Returns the
# options that name each of its parts; `schema`, which must be the search path; `path`, which must be
# PATH; and the `load`, if any.
sub provide {
    my ($source, $site, $tree) = @_;
    my %provider = @sources;
    my $place    = new_place();

    return {
        schema => $place,
        path   => $ENV{PATH},
        grants => [ '--grants',   csv_file("$place/grants.csv", [qw(share resource amount from to)], @{ $site->{grants} }) ],
        prices => [ '--prices',   write_file("$place/prices.csv", 'resource,price,partition,from', 'cpu,0.02,,', 'cpu,0.025,,2026-10-15', 'cpu,0.05,large,') ],
        zone   => [ '--timezone', ZONE ],
        now    => [ '--now',      wall($site->{now}) ],
        %{ $provider{$source}->($site, $tree, $place) },
    };
}

# The options for some parts of that: jobs, shares, nodes, grants, prices, zone and now.
sub arguments {
    my ($provided, @parts) = @_;
    return map { @{ $provided->{$_} // [] } } @parts;
}

my $places = 0;
sub new_place { return 'site' . ++$places }

sub csv_line {
    my @cells = @_;
    return join q{,}, map { /[",]/ ? q{"} . s/"/""/gr . q{"} : $_ } map { $_ // q{} } @cells;
}

sub csv_file {
    my ($name, $columns, @rows) = @_;
    return write_file($name, csv_line(@{$columns}), map { csv_line(@{$_}{ @{$columns} }) } @rows);
}

sub with_offset {
    my ($time) = @_;
    return wall($time, '%F %T%z');
}

sub tree_file {
    my ($site, $tree, $place) = @_;
    my @dates = $tree eq 'dated' ? qw(valid_from valid_to) : ();
    my @rows  = map { +{ %{$_}, valid_from => with_offset($_->{valid_from}), valid_to => with_offset($_->{valid_to}) } }
        @{ $site->{trees}{$tree} };
    return csv_file("$place/shares.csv", [ qw(name parent weight), @dates ], @rows);
}

sub nodes_file {
    my ($site, $place) = @_;
    return write_file(
        "$place/nodes.csv",
        'name,partitions,cpus,memory,gpus',
        map { "$_->{name},$_->{partition},$_->{cpu},$_->{memory}G,$_->{gpu}" } @{ $site->{nodes} }
    );
}

sub beside_jobs {
    my ($site, $tree, $place) = @_;
    return (
        nodes  => [ '--nodes', nodes_file($site, $place) ],
        shares => [ $tree eq 'none' ? () : ('--shares', tree_file($site, $tree, $place)) ],
    );
}

# The columns of a user's own file or table, and their types.
sub job_columns {
    my ($site) = @_;
    return (
        id => 'bigint',
        (map { $_ => 'text' } qw(share owner partition qos status reason)),
        cpus => 'int',
        (map { $_ => 'timestamptz' } qw(submitted started ended)),
        time_limit => 'int',
        $site->{several} ? (gpus => 'int', memory => 'text') : (),
    );
}

sub job_row {
    my ($job) = @_;
    return {
        %{$job},
        (map { $_ => with_offset($job->{$_}) } qw(submitted started ended)),
        share      => $job->{user} && "$job->{account}/$job->{user}",
        owner      => $job->{user},
        status     => $job->{state},
        cpus       => $job->{cpu},
        gpus       => $job->{gpu},
        memory     => "$job->{memory}G",
        time_limit => $job->{limit},
    };
}

sub jobs_file {
    my ($site, $place) = @_;
    return csv_file("$place/jobs.csv", [ pairkeys job_columns($site) ], map { job_row($_) } @{ $site->{jobs} });
}

sub csv_files {
    my ($site, $tree, $place) = @_;
    return { beside_jobs($site, $tree, $place), jobs => [ '--jobs', jobs_file($site, $place) ] };
}

sub sacct_files {
    my ($site, $tree, $place) = @_;
    return {
        beside_jobs($site, $tree, $place),
        jobs => [ '--jobs', write_file("$place/sacct.psv", sacct($site, \&wall)) ],
        $tree eq 'plain' ? (shares => [ '--shares', write_file("$place/sshare.psv", sshare($site)) ]) : (),
    };
}

sub snapshot_folder {
    my ($site, $tree, $place) = @_;
    my %files = (snapshot($site), $tree eq 'plain' ? ('sshare.psv' => [ sshare($site) ]) : ());

    write_file("$place/snapshot/$_", @{ $files{$_} }) for keys %files;
    return {
        jobs   => [ '--site', scratch("$place/snapshot") ],
        shares => [ $tree eq 'dated' ? ('--shares', tree_file($site, $tree, $place)) : () ],
    };
}

# A real Slurm always has a tree.
sub mock_slurm {
    my ($site, $tree, $place) = @_;
    my $folder = scratch("$place/snapshot");

    make_path($folder);
    run('sh', '-c', '. test/slurm/mock.sh && mock_slurm "$1"', 'sh', $folder);
    write_file("$place/snapshot/sshare.psv", sshare($site));
    write_file("$place/snapshot/assoc.psv",  associations($site));
    return { %{ snapshot_folder($site, $tree, $place) }, jobs => ['--slurm'], path => "$folder:$ENV{PATH}" };
}

sub pbs_record {
    my ($job)     = @_;
    my $resources = join q{:}, defined $job->{cpu} ? "ncpus=$job->{cpu}" : (), "mem=$job->{memory}gb", "ngpus=$job->{gpu}";
    my $queued    = wall($job->{submitted} // $job->{started}, '%m/%d/%Y %T') . ";Q;$job->{id}.head;queue=$job->{partition}";

    return $queued if !$job->{started} || !$job->{ended};
    return $queued, join q{ },
        wall($job->{ended}, '%m/%d/%Y %T') . ";E;$job->{id}.head;user=" . ($job->{user} || 'nobody'), "group=$job->{account}",
        "queue=$job->{partition}", $job->{submitted} ? map { "$_=$job->{submitted}" } qw(ctime etime) : (),
        "start=$job->{started}", "exec_vnode=($job->{node}:$resources)", "Resource_List.select=1:$resources",
        'Resource_List.walltime=' . $job->{limit} / HOUR . ':00:00', "end=$job->{ended}", 'Exit_status=0';
}

sub pbs_files {
    my ($site, $tree, $place) = @_;
    my $log = write_file("$place/accounting", map { pbs_record($_) } @{ $site->{jobs} });
    return { beside_jobs($site, $tree, $place), jobs => [ '--jobs', $log ] };
}

sub loaded {
    my ($files, $site, $tree, $place) = @_;
    my @now = $tree eq 'dated' ? ('--now', wall($site->{now})) : ();
    local $ENV{PGOPTIONS} = "-c search_path=$place -c log_error_verbosity=verbose";

    sql("CREATE SCHEMA $place");
    return { load => fairshare('load', '--timezone', ZONE, @now, arguments($files, qw(shares nodes jobs))) };
}

sub plain_tables {
    my ($site, $tree, $place) = @_;
    my @columns = job_columns($site);
    my %type    = @columns;
    my %table   = (
        jobs  => [ jobs_file($site, $place),  join q{, }, map { "$_ $type{$_}" } pairkeys @columns ],
        nodes => [ nodes_file($site, $place), 'name text, partitions text, cpus int, memory text, gpus int' ],
    );
    my $dates = $tree eq 'dated' ? ', valid_from timestamptz, valid_to timestamptz' : q{};

    $table{shares} = [ tree_file($site, $tree, $place), "name text, parent text, weight float8 $dates" ] if $tree ne 'none';
    sql("CREATE SCHEMA $place", map { ("CREATE TABLE $place.$_ ($table{$_}[1])", "\\copy $place.$_ FROM '$table{$_}[0]' CSV HEADER") } keys %table);
    return {};
}

1;
