# Copies of snapshots, and stand-ins for Slurm's programs, in the test's folder.
package Fairshare::Folders;

use strict;
use warnings;

use Carp       qw(croak);
use Exporter   qw(import);
use File::Path qw(make_path);

use Fairshare::Test qw(read_file run scratch write_bytes);

our @EXPORT_OK = qw(copy_folder files_in mock_slurm);

sub files_in {
    my ($folder) = @_;
    opendir my $entries, $folder or croak "$folder: $!";
    my @names = sort grep { !/^[.][.]?$/ } readdir $entries;
    return @names;
}

# Copy a folder's files into one of that name, and return its path.
sub copy_folder {
    my ($name, $source) = @_;
    write_bytes("$name/$_", read_file("$source/$_")) for grep { -f "$source/$_" } files_in($source);
    return scratch($name);
}

# A folder for the PATH, whose programs print the files that lie beside them: those of a snapshot, if one is given.
# See test/slurm/mock.
sub mock_slurm {
    my ($name, $snapshot) = @_;

    make_path(scratch($name));
    my $result = run('sh', '-ec', '. test/slurm/mock.sh; mock_slurm "$1"', 'sh', scratch($name));
    croak $result->{err} if $result->{status};
    return $snapshot ? copy_folder($name, $snapshot) : scratch($name);
}

1;
