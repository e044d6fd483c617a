#!/usr/bin/perl
# The forecast in the answers: its sentences and the backtest against its rows, its memory, and its progress.
use strict;
use warnings;
use lib 'test/t/lib';

use Fairshare::Test qw(fairshare output rows near sql run);
use IPC::Run ();
use Test::More;

local $ENV{PGTZ} = 'UTC';

# Twenty days of a site with room, which holds each job back for up to two hours.
sql(<<'SQL');
SELECT FROM setseed(0.5);
CREATE TABLE nodes (name, cpus, memory) AS VALUES ('n1', 64, '64G');
CREATE TABLE jobs AS
SELECT i AS job_id, 'u' || i % 3 AS share, 1 + i % 4 AS cpus, interval '1 h' AS time_limit, submitted, started, started + '10 min' AS ended
FROM (SELECT i, submitted, submitted + ceil(random() * 7200) * interval '1 s' AS started
      FROM generate_series(1, 2880) i, LATERAL (SELECT timestamptz '2026-03-01' + i * interval '10 min' AS submitted) s) j;
SQL

my @now   = ('--now', '2026-03-20 12:05');
my $queue = rows('queue', @now);
my $text  = output('queue', @now);

sub minute { my ($time) = @_; return substr $time, 0, 16 }

my %reasons;
for my $row (@{$queue}) {
    my ($p10, $p50, $p90) = map { minute($_) } @{$row}{qw(p10 p50 p90)};
    my $why = output('why', $row->{job_id}, @now) =~ s/\s+/ /gr;

    $reasons{ $row->{reason} }++;
    like($why, qr/start around $p50, and 8 times in 10 between $p10 and $p90 UTC/, "why $row->{job_id} has the band of its row");
    like($why, qr/rests .*simulation/, '... and its basis');
    like($why, qr/can start now .* But jobs here often wait/, '... and does not promise a start') if $row->{starts_now} eq 'true';
}
is_deeply([ sort keys %reasons ], [ q{}, 'unknown' ], 'some can start now, and some are held by something unknown');
like($text, qr/It rests .*how long like jobs have waited/, "the queue's text has the basis too");

# A backtest of one second has just the forecasts that the queue gave then. One job fits no node.
sql(q{INSERT INTO jobs VALUES (9999, 'u1', 65, '1 h', '2026-03-20 12:00', '2026-03-20 13:00', '2026-03-20 13:10')});
my $period = '2026-03-20 12:05:00..2026-03-20 12:05:01';
my ($forecasts, $waiting, $within, $loss) = split /[|]/, sql(<<'SQL');
SELECT count(p50), count(*), avg(((started BETWEEN p10 AND p90) IS TRUE)::int), avg(loss)
FROM fairshare_queue(options => '{"now": "2026-03-20 12:05"}') f JOIN jobs ON jobs.job_id::text = f.job_id,
     LATERAL (SELECT avg(greatest(p * error, (p - 1) * error)) AS loss FROM (VALUES (0.1, p10), (0.5, p50), (0.9, p90)) q (p, at),
              LATERAL (SELECT ln(1 + extract(epoch FROM started - '2026-03-20 12:05')) - ln(1 + extract(epoch FROM at - '2026-03-20 12:05')) AS error) e) l
SQL
my ($backtest) = @{ rows(qw(queue --backtest --period), $period) };
is("@{$backtest}{qw(forecasts not_forecast)}", join(q{ }, map { $_ * $backtest->{moments} } $forecasts, 1), 'a backtest counts the job without a forecast');
near($backtest->{within_band}, $within, '... as outside the band');
near($backtest->{loss},        $loss,   '... and has the loss of the others');
like(output(qw(queue --backtest --period), $period), qr/No forecast could be made for $backtest->{not_forecast} of @{[ $waiting * $backtest->{moments} ]} waiting/, '... and says so');

# The extension tells the command how far it is, and no other client.
my $ask = qq{BEGIN; SELECT fairshare_ask('queue', '{"now": "2026-03-20 12:05"}', ''); SELECT FROM fairshare_next(); SELECT FROM fairshare_reply(); COMMIT};
like(run(qw(psql -Xq -c), $ask)->{err}, qr/INFO:  forecasting, 0%/, 'the command is told of progress');
unlike(run(qw(psql -Xq -c), $ask, '-c', q{\warn later}, '-c', q{SELECT FROM fairshare_queue(options => '{"now": "2026-03-20 12:05"}')})->{err},
    qr/later.*INFO/s, 'a query is not');
is(fairshare('queue', @now)->{err}, q{}, 'nor is cron');

# A lock keeps the answer back until the terminal has shown that it is being worked on.
my $locker = IPC::Run::start([qw(psql -XqAt)], \my $to_locker, \my $from_locker);
$to_locker = "BEGIN; LOCK jobs; SELECT 'locked';\n";
$locker->pump until $from_locker =~ /locked/;
my $asker = IPC::Run::start([ 'fairshare', 'queue', @now ], '<', \undef, '>', \my $answer, '2>pty>', \my $screen, IPC::Run::timeout(120));
$asker->pump until $screen =~ /working [(]\d+ s[)]/;
$locker->finish;
$asker->finish;
like($screen, qr/\r\e\[K\z/, 'progress shows on a terminal, and is then erased');
is($answer, output('queue', @now), '... and the answer is the same');

done_testing();
