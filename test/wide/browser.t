#!/usr/bin/perl
# Every kind of page in Chromium and in Firefox, at three widths and as on paper: no text is cut,
# overlapping or under 11 px, names stay text, links lead somewhere, and the figures are those of the CSV. See test/probe.js.
use strict;
use warnings;

use JSON::PP ();
use Test::More;

use Fairshare::Test qw(finish output read_file run scratch sql start write_file);

plan(skip_all => 'a browser has nothing for the sanitizer') if $ENV{ASAN_OPTIONS};

# Debian packs the sandbox apart, and a user cannot do without it in a container or a chroot.
sub lack_of_browsers {
    my $need = run(qw(scripts/need chromium firefox-esr));
    $need = run(qw(scripts/need /usr/lib/chromium/chrome-sandbox=chromium-sandbox)) if !$need->{status} && $> != 0 && -d '/usr/lib/chromium';
    return $need->{status} ? $need->{err} : ();
}

# Where the browsers cannot be installed, only CI insists.
if (my ($lack) = lack_of_browsers()) {
    die "$lack\n" if $ENV{CI};
    plan(skip_all => join q{ }, split q{ }, $lack);
}

# The options for a tree with that fan, and jobs of November for it. The names and the cpus are SQL over i.
sub cluster {
    my ($name, $shares, $fan, $share_name, $cpus) = @_;
    my ($tree, $jobs) = map { scratch("$name-$_") } qw(tree jobs);

    sql(<<"SQL", "\\copy tree TO '$tree' (FORMAT csv, HEADER)", "\\copy jobs TO '$jobs' (FORMAT csv, HEADER)");
SELECT setseed(0.5);
CREATE FUNCTION pg_temp.name(i int) RETURNS text RETURN $share_name;
CREATE TEMP TABLE tree AS
SELECT pg_temp.name(i) AS name, pg_temp.name(nullif((i - 1) / $fan, 0)) AS parent, 1 + i % 7 AS weight FROM generate_series(1, $shares) i;
CREATE TEMP TABLE jobs AS
SELECT pg_temp.name(i) AS share, CASE WHEN n % 5 = 0 THEN 'queued' ELSE 'completed' END AS status,
       $cpus AS cpus, i % 3 AS gpus, i % 50 || 'G' AS memory, t - i * interval '1 min' AS submitted,
       CASE WHEN n % 5 > 0 THEN t END AS started, CASE WHEN n % 5 > 0 THEN t + interval '9 hours' END AS ended
FROM (SELECT n, 1 + floor($shares * random())::int AS i, timestamp '2026-11-01' + floor(700 * random()) * interval '1 hour' AS t
      FROM generate_series(1, 4 * $shares) n) j;
SQL
    return ('--shares', $tree, '--jobs', $jobs);
}

my @odd = cluster('odd', 118, 4,
    q{CASE i % 4 WHEN 0 THEN '<img src=x>"''' WHEN 1 THEN 'WWMM' WHEN 2 THEN repeat('long', 30) ELSE 'größe/日本' END || i}, '1 + i % 9');
my @leftward = cluster('leftward', 9,    3,    q{CASE i % 2 WHEN 0 THEN 'מעבדה' ELSE 'مختبر الفيزياء' END || i}, 'i');
my @tiny     = cluster('tiny',     9,    3,    q{'lab' || i},            'i * 1e-5');
my @vast     = cluster('vast',     9,    3,    q{'lab' || i},            'i * 1e9');
my @flat     = cluster('flat',     214,  1000, 'i::text',                'i % 20');
my @large    = cluster('large',    5000, 17,   q{'institute/user' || i}, '1 + i % 9');
my $prices   = write_file('prices', 'resource,price',       'cpu,0.025',                       'gpu,1.5');
my $grants   = write_file('grants', 'share,amount,from,to', 'lab1,1e13,2026-11-01,2027-10-31', 'lab2,5,2026-11-01,2026-12-31', 'lab3,1e18,2026-11-01,');

my @november = qw(--period 2026-11);
my @titled   = ('report', @november, '--title', '</title><img src=x>');
my @compared = ('report', @odd, qw(--period 2026-11-15..2026-11-25 --compare previous --depth 2));
my @site     = qw(--site test/data/slurm-site);
my @replay   = qw(replay --site test/data/slurm-replay);
my %line_of  = (
    odd        => [ @titled,  @odd ],
    leftward   => [ @titled,  @leftward ],
    tiny       => [ @titled,  @tiny ],
    vast       => [ @titled,  @vast ],
    flat       => [ @titled,  @flat ],
    starved    => [ 'report', @flat ],
    group      => [ 'report', @odd, @november, qw(--under WWMM1 --resource), 'cpu,gpu' ],
    compared   => [@compared],
    both       => [ @compared, '--resource', 'cpu,gpu' ],
    waits      => [ 'waits',   @odd,  @november ],
    budget     => [ 'budget',  @vast, '--grants', $grants, qw(--now 2026-12-01) ],
    invoice    => [ 'invoice', @odd,  @november,  '--prices', $prices, qw(--depth 2) ],
    efficiency => [qw(efficiency --site test/data/slurm-26/past)],
    site       => [ 'report', @site ],
    resources  => [ 'report', @site, '--resource', 'cpu,gpu,memory,billing' ],
    queue      => [ 'queue',  @site ],
    policies   => [@replay],
    processors => [ @replay,  qw(--cpus 128) ],
    scenarios  => [ @replay,  qw(--add-nodes 2:g01 --add-nodes), '8:cpu=64,memory=512G,gpu:h100=4@gpu' ],
    large      => [ 'report', @large, @november, '--resource', 'cpu,gpu,memory' ],
);

my %page;
for my $name (keys %line_of) {
    my @line = @{ $line_of{$name} };
    my $html = output(@line, qw(--format html));
    my $csv  = output(@line, qw(--format csv));

    cmp_ok(length $html, '<', 3_000_000, '5,000 shares take under 3 MB') if $name eq 'large';
    $page{$name} = { name => $name, command => $line[0], html => $html, csv => $csv };
}

# The address of a page that probes those, prints what it finds and closes.
sub probe {
    my ($file, @names) = @_;
    my $json = JSON::PP->new->encode([ @page{@names} ]) =~ s{<(?=/script|!--|script)}{\\u003c}gir;
    return 'file://' . write_file($file, '<!DOCTYPE html><meta charset="utf-8"><body><script>', "const pages = $json;", read_file('test/probe.js'), '</script>');
}

sub judge {
    my ($browser, $result, @names) = @_;
    my %faults = $result->{out} =~ /^probed (\w+): (.*)/mg;

    diag($result->{out}, $result->{err}) if !%faults;
    is($faults{$_}, 'ok', "the page $_ is sound in $browser") for @names;
    return;
}

# Firefox may look up no name, so none of its services reaches the network.
my %preferences = (
    'browser.dom.window.dump.enabled'           => 'true',
    'dom.allow_scripts_to_close_windows'        => 'true',
    'network.dns.disabled'                      => 'true',
    'network.trr.mode'                          => 5,
    'network.proxy.type'                        => 0,
    'network.captive-portal-service.enabled'    => 'false',
    'network.connectivity-service.enabled'      => 'false',
    'datareporting.policy.dataSubmissionEnabled' => 'false',
    'browser.preonboarding.enabled'             => 'false',
    'dom.ipc.processPrelaunch.enabled'          => 'false',
    'dom.max_script_run_time'                   => 0,
);
write_file('firefox/user.js', map { qq{user_pref("$_", $preferences{$_});} } sort keys %preferences);

# It runs beside Chromium, without the largest page.
my @all     = sort keys %page;
my @smaller = grep { $_ ne 'large' } @all;
my $firefox = start('env', 'HOME=' . scratch('firefox'), qw(timeout 900 firefox-esr --headless --no-remote --profile), scratch('firefox'), probe('firefox.html', @smaller));

# Chromium will not start as root with its sandbox.
my $chromium = run(
    qw(chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update),
    qw(--disable-sync --hide-scrollbars), $> == 0 ? '--no-sandbox' : (), '--user-data-dir=' . scratch('chromium'), '--dump-dom', probe('chromium.html', @all));
judge('Chromium', $chromium,        @all);
judge('Firefox',  finish($firefox), @smaller);

done_testing();
