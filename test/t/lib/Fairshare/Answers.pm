# What the command answers as CSV about the subject of a page. Each question is asked once, when it comes up.
package Fairshare::Answers;

use strict;
use warnings;

use Carp       qw(croak);
use List::Util qw(sum0 uniq);

use Fairshare::Clock qw(HOUR epoch wall);
use Fairshare::Test  qw(output rows);

my %resource_of = (core => 'cpu', GPU => 'gpu', GiB => 'memory');

# input      the options for the jobs, the shares and the zone
# nodes      those for the capacity, and `grants` for the grants, if the page has any
# capacity   whether there is one, by default whether there are such options
# resources  their names, if --resource is given
# now, from, to, bucket  the present, the period and the width of the charts' bars
# present    whether the page is of the present, so that only its charts and waits are of the period
# before     the answers for the period that it may be compared with
# compares   whether its tables and charts have that period
# waitless   whether it has no waits
# dated      whether the tree has dates
# used       the total of each resource, where that is not the sum of the top level
sub new {
    my ($class, %subject) = @_;
    $subject{capacity} //= @{ $subject{nodes} // [] } > 0;
    return bless { nodes => [], grants => [], resources => [], bucket => '1 day', %subject, asked => {} }, $class;
}

# The answers for a group's page, from the rows of the whole.
sub below {
    my ($self, $share) = @_;
    return bless { %{$self}, top => $share, names => undef, before => $self->{before} && $self->{before}->below($share) }, ref $self;
}

# The same with --under, which differs where shares move.
sub under {
    my ($self, $share) = @_;
    my %own = (input => [ '--under', $share, @{ $self->{input} } ], before => $self->{before} && $self->{before}->under($share));
    return bless { %{ $self->below($share) }, %own, asked => {} }, ref $self;
}

sub once {
    my ($self, $key, $work) = @_;
    return $self->{asked}{$key} //= $work->();
}

sub moment {
    my ($time) = @_;
    return wall($time, '%FT%T%z');
}

sub ask {
    my ($self, @question) = @_;
    return $self->once("@question", sub { rows(@question, @{ $self->{input} }) });
}

sub resources {
    my ($self) = @_;
    return @{ $self->{resources} } ? @{ $self->{resources} } : 'cpu';
}

# The resource that a page means by a unit such as "GPU-hours".
sub resource_in {
    my ($self, $text) = @_;
    my ($unit) = $text =~ /\b(core|GPU|GiB|unit)s?\b/ or croak "\"$text\" has no unit";
    return $resource_of{$unit} // ($self->resources)[0];
}

sub counting {
    my ($self, @resources) = @_;
    return @{ $self->{nodes} }, @{ $self->{resources} } ? ('--resource', join q{,}, @resources) : ();
}

sub over_period {
    my ($self) = @_;
    return '--now', moment($self->{now}), '--period', moment($self->{from}) . q{..} . moment($self->{to});
}

sub report {
    my ($self, @resources) = @_;
    my @when = !$self->{present} ? $self->over_period : $self->{dated} ? ('--now', moment($self->{now})) : ();
    return $self->ask('report', @when, $self->counting(@resources));
}

sub name_of {
    my ($row) = @_;
    return length $row->{name} ? $row->{name} : '(no share)';
}

sub indexed {
    my ($self, $key, $rows) = @_;
    return $self->once(
        $key,
        sub {
            +{ map { join("\t", name_of($_), $_->{resource} // 'any') => $_ } @{ $rows->() } }
        }
    );
}

# A share's row of the report. What the report does not name has used nothing.
sub use_of {
    my ($self, $name, $resource) = @_;
    my $rows = $self->indexed('use', sub { $self->report($self->resources) });
    return $rows->{"$name\t$resource"} // $rows->{"$name\tany"} // { executing => 0, pledged => 0, queued => 0 };
}

# What it used in the period before.
sub previous {
    my ($self, $name, $resource) = @_;
    return $self->{before}->use_of($name, $resource)->{executing};
}

# Its row in the report of one resource, which alone has `percent`.
sub share {
    my ($self, $name) = @_;
    my ($resource) = $self->resources;
    return $self->indexed('shares', sub { $self->report($resource) })->{"$name\t$resource"}
        // { kind => 'unknown', parent => q{} };
}

sub is_on_page {
    my ($self, $name) = @_;
    return 1 if !defined $self->{top};
    $name = $self->share($name)->{parent} while length $name && $name ne $self->{top};
    return length $name > 0;
}

# The shares of the tree that the page is about.
sub names {
    my ($self) = @_;
    $self->{names} //= [
        grep { $self->is_on_page($_) }
        map { $_->{name} } grep { $_->{kind} ne 'unknown' } @{ $self->report(($self->resources)[0]) }
    ];
    return @{ $self->{names} };
}

# The names that the tree lacks, and that use or wait for something.
sub strays {
    my ($self) = @_;
    return if defined $self->{top};

    my @former = grep { $_->{depth} == 1 && $_->{executing} > 0 } @{ $self->{compares} ? $self->{before}->report($self->resources) : [] };
    return uniq map { name_of($_) } (grep { $self->share(name_of($_))->{kind} eq 'unknown' } @former),
        (grep { $_->{kind} eq 'unknown' && $_->{executing} + $_->{queued} > 0 } @{ $self->report($self->resources) }),
        grep { $_->{jobs} + $_->{waiting} > 0 && $self->share(name_of($_))->{kind} eq 'unknown' }
        @{ $self->{waitless} ? [] : $self->waits };
}

sub children {
    my ($self, $parent) = @_;
    return grep { $self->share($_)->{parent} eq $parent } $self->names;
}

# The shares that a page compares: the first level that has several.
sub groups {
    my ($self) = @_;
    my @groups = $self->{top} // $self->children(q{});

    @groups = $self->children(@groups) while @groups == 1 && $self->children(@groups);
    return @groups;
}

# A column's total over all that the page is about.
sub total {
    my ($self, $column, $resource) = @_;
    return $self->use_of($self->{top}, $resource)->{$column} if defined $self->{top};
    return $self->{used}{$resource}                          if $column eq 'executing' && $self->{used};
    return sum0 map { $self->use_of($_, $resource)->{$column} || 0 } $self->children(q{}), $self->strays;
}

sub history {
    my ($self) = @_;
    return $self->ask('history', $self->over_period, '--bucket', $self->{bucket}, $self->counting($self->resources));
}

# Where each bucket begins, and the last one ends.
sub edges {
    my ($self) = @_;
    return $self->once(
        'edges',
        sub {
            [ (sort { $a <=> $b } map { epoch($_) } uniq map { $_->{bucket} } @{ $self->history }), $self->{to} ]
        }
    );
}

# A share's row of each bucket, where it has one.
sub series {
    my ($self, $name, $resource) = @_;
    my $all = $self->once('series', sub { $self->all_series });
    return $all->{"$name\t$resource"} // $all->{"$name\tany"} // [];
}

sub all_series {
    my ($self) = @_;
    my $edges  = $self->edges;
    my %number = map { $edges->[$_] => $_ } keys @{$edges};
    my (%series, %start);

    for my $row (@{ $self->history }) {
        my $start = $start{ $row->{bucket} } //= epoch($row->{bucket});
        $series{ join "\t", name_of($row), $row->{resource} // 'any' }[ $number{$start} ] = $row;
    }
    return \%series;
}

sub waits {
    my ($self) = @_;
    return $self->ask('waits', $self->over_period);
}

sub waits_of {
    my ($self, $name) = @_;
    return $self->indexed('waits', sub { $self->waits })->{"$name\tany"};
}

sub seconds {
    my ($interval) = @_;
    return q{} if $interval eq q{};
    my ($hours, $minutes, $seconds) = split /:/, $interval;
    return $hours * HOUR + $minutes * 60 + $seconds;
}

# The waits of all jobs on the page. The CSV has no row for several top levels together, but the text has.
sub all_waits {
    my ($self) = @_;
    my @tops = $self->{top} // map { name_of($_) } grep { $_->{depth} == 1 } @{ $self->waits };
    return $self->waits_of(@tops) if @tops == 1;

    my $text = $self->once('all waits', sub { output('waits', $self->over_period, @{ $self->{input} }) });
    my (undef, $jobs, @lengths) = split / *[|] */, $text =~ s/.*[(]all[)]|\s+\z//gsr;
    my %row = (jobs => $jobs, waiting => pop @lengths);

    @row{qw(mean_wait median_wait p95_wait max_wait)} = map { seconds($_) } @lengths;
    return \%row;
}

# The rows of `budget` for the shares on the page, as of the period's end.
sub budget_rows {
    my ($self) = @_;
    return grep { $self->is_on_page($_->{name}) } @{ $self->ask('budget', '--now', moment($self->{to}), @{ $self->{grants} }) };
}

# Those of them that are grants, and not a branch's sum.
sub budgets {
    my ($self) = @_;
    return grep { $_->{own} eq 't' } $self->budget_rows;
}

sub alerts {
    my ($self) = @_;
    my @under = defined $self->{top} && $self->{input}[0] ne '--under' ? ('--under', $self->{top}) : ();
    return @{ $self->ask('check', '--now', moment($self->{now}), @under, $self->counting($self->resources)) };
}

1;
