#!/usr/bin/perl
# Each screen of --help fits a terminal, and the screens and the man page say what the program takes.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::Test qw(run fairshare output sql write_file read_file);
use File::Spec;
use List::Util qw(any max);
use Test::More;

my $page = 'src/cli/fairshare.1';

# The program's own tables. Of an option, whether it takes a value.
my $tables      = read_file('src/cli/commands.c');
my @commands    = $tables =~ /^\t[{][A-Z]+, "(\w+)"/mg;
my %value_kinds = $tables =~ /^\t\[OPTION_\w+\] = [{]"([a-z-]+)", (\w+)/mg;
my @options     = sort keys %value_kinds;
is($commands[0], 'report', 'the table of commands is read');
is(scalar @options, scalar(() = $tables =~ /\[OPTION_/g), '... and all of that of options');

sub without {
    my @left_out = @_;
    my %is_out   = map { $_ => 1 } @left_out;
    return grep { !$is_out{$_} } @commands;
}

sub names_in {
    my ($list) = @_;
    return split /, | and /, $list // q{};
}

# The man page's tagged paragraphs under a heading, without their markup.
sub paragraphs {
    my ($heading) = @_;
    my $text      = read_file($page) =~ s/\\f[BIR]|^[.]B //mgr =~ s/\\-/-/gr;
    my ($section) = $text            =~ /^[.]SH "?$heading"?\n(.*?)^[.]SH /ms;
    my (undef, @paragraphs) = split /^[.]TP\n/m, $section;
    return @paragraphs;
}

is_deeply([ map { /\A(.*)/ } paragraphs('COMMANDS') ], \@commands, 'the man page has every command');

# The commands that take each option, as the man page has them.
my %takers;
for (paragraphs('OPTIONS')) {
    my ($name) = /\A(?:-\w, )?--([a-z-]+)/;
    my ($list) = /^[.]br\nFor (.*)[.]$/m;
    $list //= 'all commands';
    $takers{$name} = [ $list =~ /^all commands(?: but (.*))?/ ? without(names_in($1)) : names_in($list) ];
}
is_deeply([ sort keys %takers ], [ sort @options, qw(help version) ], 'it has every option');

# An option is judged as soon as it is read, and --help then ends the program. An error names all who take it.
for my $name (@options) {
    my @typed = ($value_kinds{$name} eq 'NO_VALUE' ? "--$name" : "--$name=1", '--help');
    my ($other) = without(@{ $takers{$name} });
    if (!$other) {
        is_deeply([ grep { fairshare($_, @typed)->{status} } @commands ], [], "all commands take --$name");
        next;
    }
    my $result = fairshare($other, @typed);
    my ($named) = $result->{err} =~ /--$name is not for $other, but for (.*)/;
    is_deeply([ $result->{status}, names_in($named) ], [ 2, @{ $takers{$name} } ], "the commands that take --$name");
}

# The extension has a table of its own, without snapshot and the options that the program keeps to itself.
sql(<<'SQL');
CREATE FUNCTION takes(command text, options text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM fairshare_ask(command, options, '');
    RETURN true;
EXCEPTION WHEN OTHERS THEN
    RETURN SQLERRM !~ 'is not for \w+, but for|unknown option';
END $$
SQL
my (@queries, @expected);
for my $name (grep { !/^(?:dbname|encoding|output)$/ } @options) {
    my $json = sprintf '{"%s": %s}', $name =~ tr/-/_/r, $value_kinds{$name} eq 'NO_VALUE' ? 'true' : '"1"';
    push @queries,  map { "SELECT '$_ --$name' WHERE takes('$_', '$json')" } without('snapshot');
    push @expected, map { "$_ --$name" } grep { $_ ne 'snapshot' } @{ $takers{$name} };
}
is_deeply([ split /\n/, sql(@queries) ], \@expected, 'the extension takes each option for the same commands');

is_deeply(
    [ sort map { names_in(/\n(.*)/) } paragraphs('COLUMN ROLES') ],
    [ sort(read_file('src/read/roles.c') =~ /"(\w+)",\s*SUBJECT_/g) ],
    'the man page has every role of --column'
);

sub fits {
    my ($screen, $name) = @_;
    my @lines = split /\n/, $screen;
    cmp_ok(scalar @lines,             '<=', 24, "$name has at most 24 lines");
    cmp_ok(max(map {length} @lines), '<=', 80, '... of at most 80 columns');
    like($lines[-1], qr/man fairshare/, '... and ends with the man page');
    return;
}

# The options in a text that the command does not take.
sub strangers {
    my ($command, $text) = @_;
    my @named = $text =~ /--([a-z-]+)/g;
    return grep {
        my $takers = $takers{$_} // [];
        !any { $_ eq $command } @{$takers}
    } @named;
}

my $overview = output('--help');
fits($overview, '--help');
is_deeply([ $overview =~ /^  (?!fairshare)(\w+) /mg ], \@commands, 'it lists every command');
is(output($_), $overview, "$_ is the same") for qw(-h help);

my %screens = map { $_ => output($_, '--help') } @commands;
for my $command (@commands) {
    my $screen = $screens{$command};
    fits($screen, "$command --help");
    like($screen, qr/\AUsage: fairshare $command .*^  fairshare $command /ms, '... with its usage and an example');
    is_deeply([ strangers($command, join "\n", $screen =~ /^  (-.*)/mg) ], [], '... and only options that it takes');
}
is(output('--help', 'why'), $screens{why}, 'the command may follow --help');

my $examples = join "\n", $overview, values %screens, read_file($page) =~ s/\\e\n//gr =~ s/\\-/-/gr;
is_deeply([ map { strangers(/(\w+)(.*)/) } $examples =~ /(?:^|  |[*] )fairshare ([a-z]+ .*)/mg ],
    [], 'every example has only options that its command takes');

# A screen offers just the values with which its command answers.
my %needed = (
    tune    => ['--target=biology=50'],
    budget  => [ '--grants', write_file('grants.csv', 'share,amount',   'biology,100') ],
    invoice => [ '--prices', write_file('prices.csv', 'resource,price', 'cpu,1') ],
);

sub answers {
    my ($command, @typed) = @_;
    return fairshare($command, @{ $needed{$command} // [] }, @typed, qw(--site test/data/slurm-site))->{status} < 2;
}

for ([qw(format text csv json html prometheus)], [qw(by partition qos size)]) {
    my ($name, @values) = @{$_};
    for my $command (@commands) {
        my ($line) = $screens{$command} =~ /^  --$name (.*)/m or next;
        is_deeply(
            [ grep { $line =~ /\b$_\b/ } @values ],
            [ grep { answers($command, "--$name", $_) } @values ],
            "the values of $command --$name"
        );
    }
}
like($screens{tune}, qr/--resource NAME/, 'tune offers one resource');
ok(answers(qw(tune --resource memory)) && !answers('tune', '--resource', 'cpu,memory'), '... and takes no more');

SKIP: {
    skip 'groff is not installed', 2 if !any { -x "$_/groff" } File::Spec->path;
    my $rendered = run(qw(groff -man -Tutf8 -ww -P-cbou), $page);
    is("$rendered->{status}$rendered->{err}", '0', 'the man page renders without a warning');
    like($rendered->{out}, qr/^SEE ALSO$/m, '... to its end');
}

done_testing();
