#!/usr/bin/perl
# invoice: which price holds, who pays, exact amounts that add up, and use that has no price.
use strict;
use warnings;

use Fairshare::Test qw(fairshare output rows refuses run scratch sql write_file read_file);
use JSON::PP        qw(decode_json);
use Test::More;

my @november = qw(--period 2026-11 --now 2026-12-05 --timezone UTC);
my @tree     = ('--shares', write_file('tree.csv', 'name,parent,weight', 'sci,,1', 'hep,sci,1', 'hep/ann,hep,1', 'hep/bob,hep,1', 'bio,sci,1', 'idle,,1'));

sub prices {
    my @lines = @_;
    return ('--prices', write_file('prices.csv', 'resource,price,partition,qos,from,to', @lines));
}

# Each job is its account, user, partition, QOS, resources, day of November and minutes.
sub jobs {
    my @jobs = @_;
    my @lines;
    for (@jobs) {
        my ($account, $user, $partition, $qos, $resources, $day, $minutes) = split;
        my $start = 1_793_491_200 + 86_400 * ($day - 1);
        push @lines, join q{,}, (map { s/^-$//r } $account, $user), $partition, $qos, qq{"$resources"}, $start, $start + 60 * $minutes;
    }
    return ('--jobs', write_file('jobs.csv', 'account,user,partition,qos,allocation,started,ended', @lines), @november);
}

sub lines {
    my ($columns, @arguments) = @_;
    return [ map { join q{ }, map { length ? $_ : q{-} } @{$_}{ split q{ }, $columns } } @{ rows('invoice', @arguments) } ];
}

subtest 'amounts are exact, and rounded half up' => sub {
    for (
        [ '1.005',                  60, '1 1.01' ],
        [ '0.125',                  60, '1 0.13' ],
        [ '0.00499999999999999999', 60, '1 0.00' ],
        [ '0.015',                  20, '0.333334 0.01' ],
        [ '0.014',                  20, '0.333333 0.00' ],
        [ '12345678901234567.895',  60, '1 12345678901234567.90' ],
        [ '0',                      90, '1.5 0.00' ],
        )
    {
        my ($price, $minutes, $expected) = @{$_};
        is_deeply(lines('price quantity amount', jobs("a u p q cpu=1 1 $minutes"), prices("cpu,$price")), ["$price $expected"], "$minutes minutes at $price");
    }
};

subtest 'accounts pay, and the rows above are their sums' => sub {
    my @given = (@tree, prices('cpu,0.005'), jobs(map { "$_ p q cpu=1 1 60" } 'hep ann', 'hep bob', 'hep gone', 'bio -', 'sci -', 'new zed', '- -'));
    my $shown = 'name parent depth quantity amount own_amount';
    my @last  = ('new - 1 1 0.01 0.01', '- - 1 1 0.01 0.01');

    is_deeply(lines($shown, @given), [ 'sci - 1 5 0.04 0.01', 'bio sci 2 1 0.01 0.01', 'hep sci 2 3 0.02 0.02', @last ], 'by default');
    is_deeply(lines($shown, @given, qw(--depth 1)), [ 'sci - 1 5 0.03 0.03', @last ], 'at depth 1');
    is_deeply(lines($shown, @given, qw(--depth 3 --under hep)), [ 'hep - 2 3 0.03 0.01', 'hep/ann hep 3 1 0.01 0.01', 'hep/bob hep 3 1 0.01 0.01' ], 'users');
    is_deeply(lines('name amount', @given, qw(--under hep/ann)), ['hep/ann 0.01'], 'one user');
    is_deeply(lines('name quantity', @given[ 2 .. $#given ]), [ 'bio 1', 'hep 3', 'new 1', 'sci 1', '- 1' ], 'without a tree');
    like(output('invoice', @given), qr/^ new \(not in the tree\) .*^ \(no share\) .*^The total is 0[.]06[.]$/ms, 'the text');

    output('invoice', @given, '--split', 2, '--output', scratch('pages'));
    my %pages = map { (m{([^/]+)[.]html$} => read_file($_) =~ /the total is ([\d.]+\d)/ ? $1 : q{-}) } glob scratch('pages/*');
    is_deeply(\%pages, { sci => '0.01', bio => '0.01', hep => '0.02', new => '0.01', '~none' => '0.01', idle => q{-}, index => q{-} }, 'each line is on one page');
    like(read_file(scratch('pages/sci.html')), qr/without the groups below it/, '... and a branch says that its page is a part');
    unlike(read_file(scratch('pages/hep.html')) =~ s{<style>.*</style>}{}sr, qr/\b(?:bio|new|idle)\b/, '... which has nothing of the others');
};

subtest 'the most specific row holds' => sub {
    my @jobs = jobs(map { "a u $_ cpu=1 1 60" } 'batch normal', 'big normal', 'batch HIGH', 'big high');
    my @rows = ('cpu,1', 'cpu,2,big', 'cpu,3,,high');

    is_deeply(lines('partition qos amount', @jobs, prices(@rows, 'cpu,4,big,high')), [ '- - 1.00', '- high 3.00', 'big - 2.00', 'big high 4.00' ], 'of four');
    refuses([ 'invoice', @jobs, prices(@rows) ], qr/line 4: this price and that of line 3 are equally specific.*cpu, partition big, qos high/, 'a tie');
    like(fairshare('invoice', @jobs, prices('cpu,1', 'cpu,2,Big'))->{err}, qr/line 3: no job of the period has the partition "Big"/, 'a slip');

    @jobs = jobs('a u p q cpu=1,gpu:a100=2 1 60', 'a u p q cpu=1,gpu:v100=1 1 60');
    is_deeply(lines('resource quantity amount', @jobs, prices('gpu,1', 'gpu:a100,5'), qw(--resource gpu)), [ 'gpu 1 1.00', 'gpu:a100 2 10.00' ], 'a GPU is paid for once');
    is_deeply(lines('resource quantity amount', @jobs, prices('cpu,0', 'gpu:a100,5')), [ 'cpu 2 0.00', 'gpu:a100 2 10.00', 'gpu:v100 1 -' ], '... and another type is not free');
};

subtest 'a job pays each price for its time' => sub {
    my @jobs     = jobs('a u p q cpu=1 14 2880');
    my $expected = [ '24 24.00 2026-11-01 00:00:00+00 2026-11-15 00:00:00+00', '24 48.00 2026-11-15 00:00:00+00 2026-12-01 00:00:00+00' ];

    is_deeply(lines('quantity amount valid_from valid_to', @jobs, prices(@{$_})), $expected, "@{$_}")
        for [ 'cpu,1,,,,2026-11-14', 'cpu,2,,,2026-11-15' ], [ 'cpu,2,,,2026-11-15', 'cpu,1' ], [ 'cpu,1,,,2020-01-01', 'cpu,2,,,2026-11-15' ];
    like(output('invoice', @jobs, prices('cpu,1', 'cpu,2,,,2026-11-15')), qr/cpu, to 2026-11-14 .*cpu, from 2026-11-15 /s, 'the text');
    is_deeply(lines('quantity amount', @jobs, prices('cpu,2,,,2026-11-15')), [ '24 48.00', '24 -' ], 'a time without a price');

    my @moving = ('--shares', write_file('moving.csv', 'name,parent,weight,valid_from', 'x,,1,', 'y,,1,', 'a,x,1,', 'a,y,1,2026-11-14 06:00'));
    is_deeply(lines('name parent amount', @jobs, @moving, prices('cpu,1')), [ 'x - 6.00', 'a x 6.00', 'y - 42.00', 'a y 42.00' ], 'an account that moves');
    is_deeply(lines('name amount', @jobs, @moving, prices('cpu,1'), qw(--under x)), [ 'x 6.00', 'a 6.00' ], '... is shown for its time in a group');
    is_deeply([ output('invoice', @jobs, @moving, prices('cpu,1', 'cpu,2,,,2026-11-15'), qw(--under a --format prometheus)) =~ /^fairshare_invoice_amount.* (\S+)$/mg ],
        ['72.00'], '... and is one series');
};

subtest 'use without a price is never free in silence' => sub {
    my @given = (jobs('a u p q cpu=2,gpu=1,mem=4G 1 90'), prices('cpu,$1000'));

    is_deeply(lines('resource quantity price amount currency', @given), [ 'cpu 3 1000 3000.00 $', 'gpu 1.5 - - $' ], 'CSV');
    is(decode_json(output('invoice', @given, qw(--format json)))->[1]{amount}, undef, 'JSON');
    like(fairshare('invoice', @given)->{err}, qr/1[.]50 GPU-hours have no price/, 'a warning');
    like(output('invoice', @given), qr/no price.*The total is \$3000[.]00, without 1[.]50 GPU-hours/s, 'the text');
    like(output('invoice', @given, qw(--format html)), qr/the total is \$3,000[.]00.*without 1[.]50 GPU-hours.*>no price</s, 'the page');
    like(output('invoice', @given, qw(--format prometheus)), qr/^fairshare_invoice_unpriced_quantity.*resource="gpu"\} 1[.]5$/m, 'the metrics');
    is_deeply(lines('resource quantity unit', @given, qw(--resource memory)), ['memory 6 GiB-hours'], 'a resource that is asked for');
    is_deeply(lines('resource amount', jobs('a u p q cpu=2,gpu=1 1 60'), prices('billing,1'), '--billing', 'CPU=1,GRES/gpu=8'), ['billing 10.00'], 'billing pays for all');
    unlike(fairshare('invoice', jobs('a u p q cpu=2 1 90'), prices('cpu,1'))->{err}, qr/gpu/i, 'where there are no GPUs, nothing is said');
    like(fairshare('invoice', jobs('a u p q cpu=2 1 90'), '--prices', write_file('own.csv', 'resource,price,account', 'cpu,1,b'))->{err},
        qr/the column "account" is not read/, 'a column that is not read');
};

subtest 'a type of GPU may be in any letter case' => sub {
    my @typed  = ('--jobs', write_file('typed.csv', 'share,cpus,gpus,gpu_type,started,ended', 'a,1,1,RTX A6000,2026-11-02,2026-11-03'), @november);
    my @listed = jobs('a u p q cpu=1,gpu:A100=2 1 60');

    is_deeply(lines('resource amount', @typed, prices('gpu,1', 'gpu:RTX A6000,5'), '--resource', $_), ['gpu:rtx_a6000 120.00'], "--resource $_") for 'gpu', 'gpu:RTX_A6000';
    is_deeply(lines('resource amount', @listed, prices('gpu,1', "gpu:$_,5"), qw(--resource gpu)), ['gpu:a100 10.00'], "a list, and the price of $_") for qw(A100 a100);
    refuses([ 'invoice', @listed, prices('gpu:a100,1', 'gpu:A100,5') ], qr/line 3: this price and that of line 2/, 'two prices for one');
    is(rows('budget', @typed[ 0, 1 ], qw(--now 2026-11-03 --grants), write_file('grants.csv', 'share,amount,resource', 'a,99,gpu:RTX A6000'))->[0]{used}, 24, 'a grant');
};

subtest 'a price of nodes pays only for the jobs that have it' => sub {
    my @jobs = jobs('a u p q cpu=1,node=1,gpu=1 1 60', 'b u r q cpu=1,node=1,gpu=2 20 60');

    for ([ 'node,1', q{} ], [ 'node,1,p', 'b 2' ], [ 'node,1,,,,2026-11-10', 'b 2' ], [ 'node,1,,other', 'a 1,b 2' ], [ 'node,0', 'a 1,b 2' ], [ 'billing,1,,,,2020-01-01', 'a 1,b 2' ]) {
        my ($row, $unpriced) = @{$_};
        my @weights = $row =~ /billing/ ? qw(--billing CPU=1) : ();
        is(join(q{,}, map { /^gpu - (.*)/ } @{ lines('resource amount name quantity', @jobs, @weights, prices('cpu,1', $row)) }), $unpriced, $row);
    }
};

subtest "a payer's page is about the payer" => sub {
    my @rows  = ('hep,ann,1,1,a100', 'bio,,1,1,h100', 'new,zed,1,0,', 'new,zed,,0,', 'other,,,0,', 'other,,,0,', 'other,,1,0,', ',,1,0,', (',,,0,') x 3);
    my @given = (@tree, @november, '--jobs', write_file('paid.csv', 'account,user,cpus,gpus,gpu_type,started,ended', map { "$_,2026-11-02,2026-11-03" } @rows));
    my $page  = sub { read_file(scratch("own/$_[0].html")) =~ s{<style>.*</style>}{}sr };

    push @given, prices('cpu,1', 'gpu:a100,2');
    output('invoice', @given, '--split', 2, '--output', scratch('own'));
    like($page->($_->[0]), qr/: $_->[1] left out/, "$_->[0] is told of its jobs") for [ new => '1 job' ], [ other => '2 jobs' ], [ '~none' => '3 jobs' ];
    unlike($page->('hep'), qr/h100|left out/i, 'and nobody of the others');
    like($page->('bio'), qr/gpu:h100.*no price/s, 'the type that has no price');
    unlike($page->('bio'), qr/a100/i, '... and no other');
    is_deeply(lines('name amount', @given, qw(--under new)), ['new 24.00'], 'an account that the tree lacks');
    like(fairshare('invoice', @given, qw(--under new))->{err}, qr/: 1 job left out/, '... with its own warning');
    refuses([ 'invoice', @given, qw(--under nwe) ], qr/"nwe", which is not a share of the tree/, 'one that has no jobs either');

    my $result = fairshare('invoice', @given, qw(--under bio --format html));
    is_deeply([ map { /Give them a row/ ? 1 : 0 } @{$result}{qw(err out)} ], [ 1, 0 ], 'advice is for the operator');
};

subtest 'GPUs that Slurm does not account for are not free in silence' => sub {
    write_file('site/time.txt',            1_796_428_800);
    write_file('site/scontrol-config.txt', 'PrivateData = none', 'AccountingStorageTRES = cpu,mem,node');
    write_file('site/scontrol-nodes.txt',  'NodeName=g1 CPUTot=8 RealMemory=1000 Gres=gpu:2 State=IDLE Partitions=p');
    write_file('site/sacct.psv', 'JobID|User|Account|State|Start|End|AllocTRES', '1|u|a|COMPLETED|1793491200|1793494800|billing=1,cpu=1,node=1');
    like(output('invoice', '--site', scratch('site'), @november, prices('cpu,1')), qr/total is 1[.]00.*^Note: AccountingStorageTRES lacks "gpu"/ms, 'a note');
};

subtest 'the prices as people save them' => sub {
    my @jobs  = jobs('a u p q cpu=1000 20 60');
    my $saved = write_file('saved.csv', "Prices 2026\r", "Resource;Price (EUR);Valid from;Note\r", "Core-hours;0,0125 EUR;15.11.2026;new\r");

    is_deeply(lines('price amount currency', @jobs, '--prices', $saved), ['0.0125 12.50 EUR'], 'from a spreadsheet');
    for (
        [ ['cpu,-0.01'],                                     qr/line 2, column price: the price "-0.01" is negative/ ],
        [ [ 'gpu,1', 'cpu,free' ],                           qr/line 3, column price: "free" is not a number/ ],
        [ ['cpu,NaN'],                                       qr/line 2, .*not a number/ ],
        [ ['cpu,5%'],                                        qr/line 2, .*not a number/ ],
        [ ['cpu,1e-99999'],                                  qr/line 2, .*not a number/ ],
        [ ['cpu,'],                                          qr/line 2, .*the price is missing/ ],
        [ [',1'],                                            qr/line 2, .*has no resource/ ],
        [ [ 'cpu,1', 'cores,1' ],                            qr/line 3: this price and that of line 2 are equally specific/ ],
        [ [ 'cpu,1,,,,2026-11-15', 'cpu,2,,,2026-11-15' ],   qr/line 3: this price and that of line 2/ ],
        [ ['cpu,1,,,2026-11-15,2026-11-01'],                 qr/line 2: the price does not end after it begins/ ],
        [ [ 'cpu,1 EUR', 'gpu,1 USD' ],                      qr/line 3, .*the currency is "USD"/ ],
        [ [],                                                qr/no price was found/ ],
        )
    {
        refuses([ 'invoice', @jobs, prices(@{ $_->[0] }) ], $_->[1], "refused: @{ $_->[0] }");
    }
    refuses([ 'invoice', '--jobs', write_file('bare.csv', 'share,cpus,started,ended'), prices('cpu,1', 'gpu.,1') ],
        qr/prices[.]csv, line 3: .* does not show the resource "gpu[.]"[.] Is it misspelt/, 'a resource that the jobs do not show');
    refuses([ 'invoice', @jobs ], qr/no table or view "prices".*--prices/, 'no prices');
};

subtest 'random jobs cost what plain SQL says' => sub {
    sql(<<"SQL");
SELECT setseed(@{[ 1 / ($ENV{TEST_SEED} // 1) ]});
CREATE TABLE shares AS
SELECT 'f' || i AS name, NULL AS parent, 1 AS weight FROM generate_series(0, 2) i
UNION ALL SELECT 'a' || i, 'f' || i % 3, 1 FROM generate_series(0, 8) i;
CREATE TABLE jobs AS
SELECT CASE WHEN random() < 0.1 THEN 'f1' ELSE 'a' || floor(11 * random()) END AS share, 'p' || floor(3 * random()) AS partition,
       'q' || floor(2 * random()) AS qos, 1 + floor(8 * random())::int AS cpus, floor(3 * random())::int AS gpus,
       started, started + floor(600 * random()) * interval '5 min' AS ended
FROM (SELECT timestamptz '2026-10-28' + floor(11000 * random()) * interval '5 min' FROM generate_series(1, 600)) t (started);
CREATE TABLE prices AS
SELECT resource, round(random()::numeric, 2) + 0.01 AS price, partition, qos, "from"::timestamptz, "to"::timestamptz
FROM (VALUES ('cpu', NULL, NULL, NULL, NULL), ('cpu', NULL, NULL, '2026-11-10 08:00', '2026-11-20'), ('cpu', 'p1', NULL, '2026-11-15', NULL),
             ('cpu', 'p1', 'q1', NULL, NULL), ('gpu', NULL, 'q0', NULL, '2026-11-25'), ('gpu', 'p2', 'q1', NULL, NULL)) v (resource, partition, qos, "from", "to");
CREATE VIEW plain AS
WITH edges AS (SELECT unnest('{2026-11-01,2026-11-10 08:00,2026-11-15,2026-11-20,2026-11-25,2026-12-01}'::timestamptz[]) AS since),
     pieces AS (SELECT since, lead(since) OVER (ORDER BY since) AS until FROM edges)
SELECT share AS name, u.resource, p.row, p.price, sum(held * extract(epoch FROM least(ended, until) - greatest(started, since))) AS seconds
FROM jobs j JOIN pieces ON started < until AND ended > since
CROSS JOIN LATERAL (VALUES ('cpu', cpus), ('gpu', gpus)) u (resource, held)
LEFT JOIN LATERAL (SELECT ctid AS row, price FROM prices
                   WHERE resource = u.resource AND coalesce(partition = j.partition, true) AND coalesce(qos = j.qos, true) AND tstzrange("from", "to") @> since
                   ORDER BY num_nonnulls(partition, qos) DESC, num_nonnulls("from", "to") DESC LIMIT 1) p ON true
GROUP BY 1, 2, 3, 4;
CREATE TABLE ours AS SELECT * FROM fairshare_invoice(period => '2026-11', options => '{"now": "2026-12-10"}');
SQL
    is( sql('SELECT name, resource, price, own_amount FROM ours WHERE own_quantity > 0 AND price > 0 ORDER BY 1, 2, 3, 4'),
        sql('SELECT name, resource, price, round(seconds * price / 3600, 2) FROM plain WHERE seconds > 0 AND price > 0 ORDER BY 1, 2, 3, 4'), 'each line');
    is( sql('SELECT name, round(sum(own_quantity), 3) FROM ours WHERE price IS NULL AND own_quantity > 0 GROUP BY 1 ORDER BY 1'),
        sql('SELECT name, round(sum(seconds) / 3600, 3) FROM plain WHERE price IS NULL AND seconds > 0 GROUP BY 1 ORDER BY 1'), 'what has no price');
    is(sql('SELECT count(*) > 60, bool_and(round(own_quantity * price, 2) = own_amount) FROM ours'), 't|t', 'quantity times price');
    is(sql(<<'SQL'), 't', 'a row is its own line and those below');
SELECT bool_and((quantity, coalesce(amount, 0)) = (own_quantity + below, coalesce(own_amount, 0) + their))
FROM ours a, LATERAL (SELECT coalesce(sum(quantity), 0), coalesce(sum(amount), 0) FROM ours
                      WHERE parent = a.name AND (resource, partition, qos, price, valid_from) IS NOT DISTINCT FROM (a.resource, a.partition, a.qos, a.price, a.valid_from)) b (below, their)
SQL
    my @given = qw(invoice --period 2026-11 --now 2026-12-10);
    my $total = sql('SELECT sum(own_amount) FROM ours');
    my $page  = sql(q{SELECT fairshare_page('invoice', prices => 'prices', period => '2026-11', options => '{"now": "2026-12-10"}')});
    my $cells = sub { join q{ }, sort map { tr/,//dr } grep { length } $page =~ /data-label="$_[0]">([^<]*)</g };
    my $asked = sub { join q{ }, sort split /\n/, sql($_[0]) };

    like(output(@given), qr/^The total is \Q$total\E,/m, 'the total of the text');
    like($page =~ tr/,//dr, qr/the total is \Q$total\E[.]/, '... and of the page');
    is($cells->('Amount'),   $asked->('SELECT own_amount FROM ours WHERE own_quantity > 0 AND price > 0'), 'its amounts');
    is($cells->('Quantity'), $asked->('SELECT round(own_quantity, 2) FROM ours WHERE own_quantity > 0'),   'its quantities');
    is($cells->('Total'),    $asked->('SELECT sum(amount) FROM ours GROUP BY name'),                       'its totals');
    like(run(qw(psql -X -c), q{UPDATE prices SET price = -1; SELECT fairshare_invoice()})->{err}, qr/prices, row 1, column price: .* negative/, 'a row of a table');
};

done_testing();
