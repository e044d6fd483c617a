#!/usr/bin/perl
# An install of any earlier release, once upgraded, equals a fresh one. The install scripts of those
# releases are kept as sql/released/fairshare--VERSION.sql.
use strict;
use warnings;

use Carp       qw(croak);
use File::Copy qw(copy);
use Test::More;

use Fairshare::Test qw(read_file run sql write_bytes);

my $folder  = sql(q{SELECT setting FROM pg_config WHERE name = 'SHAREDIR'}) . '/extension';
my $current = sql(q{SELECT extversion FROM pg_extension WHERE extname = 'fairshare'});

# Every member of the extension, with its definition, comment and privileges.
sub catalog {
    my $dump = run(qw(pg_dump --binary-upgrade --schema-only));
    croak $dump->{err} if $dump->{status};
    return [ sort grep { !/^(?:--|\\|$)|binary_upgrade_/ } split /\n/, $dump->{out} ];
}

sub upgraded_from {
    my ($version) = @_;
    sql('DROP EXTENSION fairshare', "CREATE EXTENSION fairshare VERSION '$version'", 'ALTER EXTENSION fairshare UPDATE');
    return catalog();
}

# Give the server a script, for a version or a step.
sub offer {
    my ($versions, @texts) = @_;
    my $path = "$folder/fairshare--$versions.sql";
    copy(write_bytes('script', @texts), $path) or croak "$path: $!";
    return chmod oct 644, $path;
}

END { unlink glob "$folder/fairshare--trial*" if $folder }

my $fresh = catalog();
for my $version (map { /--(.*)[.]sql$/ } glob 'sql/released/fairshare--?.?.?.sql') {
    run('test/offer-release', $version);
    is_deeply(upgraded_from($version), $fresh, "an upgrade from $version equals a fresh install");
}

# The comparison itself, on a made-up release in which one function was not yet strict.
offer('trial', read_file("$folder/fairshare--$current.sql"), "ALTER FUNCTION share_percent CALLED ON NULL INPUT;\n");
offer("trial--$current");
isnt("@{ upgraded_from('trial') }", "@{$fresh}", 'one that forgets something does not');
offer("trial--$current", "ALTER FUNCTION share_percent STRICT;\n");
is_deeply(upgraded_from('trial'), $fresh, '... until it is complete');

done_testing();
