#!/usr/bin/perl
# The manual's examples run as they are written, and its links lead somewhere. `make docs` writes what they print into the pages.
#
# A page's blocks run from the top, in one psql session and one folder, with the sample in the database unless the page
# creates the extension itself. Slurm and the other schedulers are stand-ins that print the files of test/data.
#
#   ```sql         is run
#   ```sh          is run if it calls fairshare. Each command must exit 0, or 1 for an alert, and tell of no error
#   ```crontab     likewise, with the paths in /var moved into the folder
#   ```csv NAME    is written to that file
#   ```text        right after one of the first two, must be what it prints, without a command's warnings. Long sentences are folded
use strict;
use warnings;

use Cwd            qw(getcwd);
use File::Basename qw(basename dirname);
use File::Copy     qw(copy);
use File::Path     qw(make_path);
use Test::More;
use Fairshare::Test qw(read_file run scratch sql write_bytes write_file);

my $checkout = getcwd();
my @pages    = ('README.md', glob 'docs/*.md');
my $sample   = $ENV{PGDATABASE};
my $block    = qr/^```([^\n]*)\n(.*?)^```\n/ms;

sub link_to {
    my ($target, $name) = @_;
    make_path(dirname(scratch($name)));
    return symlink("$checkout/$target", scratch($name)) || BAIL_OUT("$name: $!");
}

sub program {
    my ($name, @lines) = @_;
    return chmod 0755, write_file("bin/$name", '#!/bin/sh', @lines);
}

# What the examples expect of a site: its programs, and the folders that its variables name.
sub make_site {
    my $data = "$checkout/test/data";

    make_path(scratch('bin'));
    run('sh', '-c', '. test/slurm/mock.sh && mock_slurm "$0"', scratch('bin'));
    copy($_, scratch('bin')) for glob "$data/slurm-site/*.*";
    program('qconf',             qq{[ "\$1" != -sstree ] || cat $data/gridengine/sharetree}, q{[ "$1" != -sc ] || echo 'gpu gpu INT <= YES JOB 0 0'});
    program('condor_q',          "cat $data/htcondor/queue");
    program('condor_config_val', qq{[ "\$1" != HISTORY ] || exec echo $data/htcondor/history}, "cat $data/htcondor/groups.conf");
    program('mail',              'cat');
    link_to('test/data/pbs/accounting',        'pbs/server_priv/accounting');
    link_to('test/data/pbs/resource_group',    'pbs/sched_priv/resource_group');
    link_to('test/data/gridengine/accounting', 'sge/default/common/accounting');
    link_to('test/data/lsf/lsb.acct',          'lsf/hpc/logdir/lsb.acct');
    write_file("lsf/$_", 'LSF_UNIT_FOR_LIMITS=MB') for qw(lsf.conf lsbatch/hpc/configdir/lsb.params lsbatch/hpc/configdir/lsb.resources);
    return (PBS_HOME => scratch('pbs'), SGE_ROOT => scratch('sge'), LSF_ENVDIR => scratch('lsf'), LSB_SHAREDIR => scratch('lsf'));
}

# The commands of a block for the shell or cron, or nothing if it does not call fairshare.
sub commands {
    my ($language, $text) = @_;
    return if $text !~ /\bfairshare(?: [a-z]+ |_\w+[(])/ || $text =~ /\b(?:sudo|make) /;
    my @lines = split /\n/, $text;
    return @lines if $language eq 'sh';
    return map { s/^(?:\S+ +){5}//r =~ s/\\%/%/gr =~ s{ /var/}{ var/}gr } grep { !/^PATH=/ } @lines;
}

# A page as a script for psql, in which a line @@ comes before what each block prints.
sub script {
    my ($name, $text, $shell) = @_;
    my @script = ('\\cd ' . scratch($name));
    my $count  = 0;

    while ($text =~ /$block/g) {
        my ($language, $body) = ($1, $2);
        push @script, '\\echo @@';
        push @script, $body if $language eq 'sql';
        write_file("$name/$1", split /\n/, $body) if $language =~ /^csv (\S+)$/;
        next if $language ne 'sh' && $language ne 'crontab';

        # Databases are shared with other tests, so those that a page names get names of this test's.
        my @commands = map { s/-d cluster\b/-d \$CLOUD/r =~ s/(createdb| -q?d) (?=[a-z])/$1 ${sample}_/gr } commands($language, $body);
        my @checked  = map { "exec 2>errors\n$_\n" . '[ $? -le 1 ] || { echo ERROR: && cat errors; }; grep -iE "error:|not found" errors' } @commands;
        push @script, "\\! $shell " . write_file("$name/block-" . ++$count, @checked) if @commands;
    }
    return write_file("$name/script.sql", @script);
}

sub folded {
    my ($line) = @_;
    my $indent = $line =~ /^ / ? q{ } : q{};
    return $line =~ s/\G(?=.{118})(.{1,116}) /$1\n$indent/gr;
}

# What each block of a page prints, without trailing spaces and the empty line after a table.
sub printed {
    my ($page, $text) = @_;
    my $name     = basename($page, '.md');
    my $database = "${sample}_$name" =~ tr/A-Z/a-z/r . '_page';
    my $is_bare  = $text =~ /^```sql\n(?:(?!```).*\n)*CREATE EXTENSION fairshare;/m;

    link_to($_, "$name/$_") for qw(docs test);
    write_file("$name/grants.csv", 'share,amount', 'physics,1000');
    make_path(map { scratch("$name/var/$_") } qw(www/html lib/prometheus/node-exporter));
    sql("CREATE DATABASE $database TEMPLATE " . ($is_bare ? 'template0' : "${sample}_sample") . ' STRATEGY file_copy');

    local @ENV{qw(PGDATABASE CLOUD HOME)} = ($database, $database, scratch($name));
    my $script = script($name, $text, $is_bare ? 'env -u PGDATABASE sh' : 'sh');
    my $result = run('sh', '-c', 'psql -Xq -P footer=off <"$0" 2>&1', $script);
    my (undef, @blocks) = split /^@@\n/m, $result->{out}, -1;

    is($result->{status}, 0, "$page runs to its end");
    return map { s/ +$//mgr =~ s/\n\n\z/\n/r =~ s/^( ?[A-Za-z][^|\n]{116,})$/folded($1)/mger } @blocks;
}

sub check_examples {
    my ($page) = @_;
    my $text = read_file($page);
    return if $text !~ /^```(?:sql|sh|crontab)$/m;

    my @printed = printed($page, $text);
    my $updated = $text;
    my $shift   = 0;
    my ($output, $end);
    while ($text =~ /$block/g) {
        my ($language, $shown, $start, $block_start, $block_end) = ($1, $2, $-[2], $-[0], $+[0]);
        my $line = 1 + substr($text, 0, $block_start) =~ tr/\n//;

        if ($language eq 'text' && defined $end && $end == $block_start) {
            substr $updated, $start + $shift, length $shown, $output;
            $shift += length($output) - length $shown;
            is($output, $shown, "$page:$line is what its example prints") if !$ENV{UPDATE_DOCS};
        }
        ($output, $end) = (shift @printed, $block_end);
        unlike($output, qr/\bERROR:|error:|not found|invalid command/, "$page:$line runs") if $language =~ /^(?:sql|sh|crontab)$/;
    }
    copy(write_bytes('updated', $updated), $page) if $ENV{UPDATE_DOCS};
    return;
}

# The anchors of a page's headings, as GitHub makes them.
sub anchors {
    my ($page) = @_;
    my @headings = (read_file($page) =~ s/$block//gr) =~ /^#+ (.*)$/mg;
    return map { lc($_) =~ s/[^\w\- ]//gr =~ tr/ /-/r } @headings;
}

sub leads_somewhere {
    my ($page, $link) = @_;
    my ($file, $anchor) = split /#/, $link;
    my $target = $file eq q{} ? $page : dirname($page) . "/$file";
    return -e $target && (!defined $anchor || grep { $_ eq $anchor } anchors($target));
}

my %site = make_site();
local @ENV{ keys %site } = values %site;
local @ENV{qw(PATH TZ PGTZ)} = (scratch('bin') . ":$ENV{PATH}", 'UTC', 'UTC');

sql("CREATE DATABASE ${sample}_sample TEMPLATE template0");
is(run(qw(psql -Xq -f docs/sample/load.sql -d), "${sample}_sample")->{status}, 0, 'the sample loads');
check_examples($_) for @pages;
sql(map { "DROP DATABASE $_" } split /\n/, sql("SELECT datname FROM pg_database WHERE starts_with(datname, '${sample}_')"));

for my $page (@pages, 'CHANGELOG.md') {
    my @links = grep { !/^https:/ } (read_file($page) =~ s/$block//gr) =~ /\]\(([^)\s]+)\)/g;
    is_deeply([ grep { !leads_somewhere($page, $_) } @links ], [], "the links of $page lead somewhere");
}
is_deeply([ grep { index(read_file('README.md'), "($_)") < 0 } glob 'docs/*.md' ], [], 'the README lists every page');

my @named = split /\n/, run(qw(grep -rIoE), 'docs/[a-z-]+[.]md', qw(bench prometheus scripts sql src test))->{out};
is_deeply([ grep { !-e s/^.*://r } @named ], [], 'the pages that comments name exist');

done_testing();
