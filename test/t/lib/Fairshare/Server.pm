# Further servers beside that of test/with-cluster. Each listens only on a socket in a private folder.
package Fairshare::Server;

use strict;
use warnings;

use Carp        qw(croak);
use Exporter    qw(import);
use File::Temp  qw(tempdir);
use Time::HiRes qw(sleep);

use Fairshare::Test qw(run);

our @EXPORT_OK = qw(server_folder as_server start_server start_standby control crash eventually);

my @folders;

# PostgreSQL and pgbouncer refuse to run as root.
sub server_folder {
    my $folder = tempdir('/tmp/fairshare.XXXXXX');
    chown((getpwnam 'nobody')[ 2, 3 ], $folder) if $> == 0;
    push @folders, $folder;
    return $folder;
}

sub as_server {
    my ($folder, @command) = @_;
    my @user   = $> == 0 ? ('setpriv', '--reuid=nobody', '--regid=' . (getpwnam 'nobody')[3], '--clear-groups') : ();
    my $result = run('env', '-C', $folder, @user, @command);
    croak "@command: $result->{err}" if $result->{status};
    return;
}

# pg_ctl's start, stop or promote, with the server's settings. Its restart would pass by the sanitizer's wrapper.
sub control {
    my ($folder, $action, @settings) = @_;
    my $options = join q{ }, "-k $folder", map { "-c $_" } 'listen_addresses=', 'fsync=off', @settings;
    return as_server($folder, qw(pg_ctl -s -w -D data -l log -o), $options, $action);
}

# A new server, with the database "postgres". Returns its folder, which is its host.
sub start_server {
    my @settings = @_;
    my $folder   = server_folder();
    as_server($folder, qw(initdb -D data -U postgres -A trust -E UTF8 --no-locale -N));
    control($folder, 'start', 'autovacuum=off', 'jit=off', 'shared_buffers=32MB', @settings);
    return $folder;
}

# Stop it at once.
sub crash {
    my ($folder) = @_;
    return as_server($folder, qw(pg_ctl -s -D data -m immediate stop));
}

# A standby of the server that libpq's variables name.
sub start_standby {
    my $folder = server_folder();
    as_server($folder, qw(pg_basebackup -D data -c fast -N -R));
    control($folder, 'start');
    return $folder;
}

# Wait until the code returns something, for as long as the slowest machine may need.
sub eventually {
    my ($code) = @_;
    for (1 .. 6000) {
        my $result = $code->();
        return $result if $result;
        sleep 0.02;
    }
    return q{};
}

END {
    local $? = 0;
    for my $folder (@folders) {
        run('sh', '-c', 'kill "$(cat "$1")"', 'sh', "$folder/pid") if -e "$folder/pid";
        crash($folder) if -e "$folder/data/postmaster.pid";
        run('rm', '-rf', $folder);
    }
}

1;
