#!/usr/bin/perl
# What the pages say, and where they go. browser.t has how they look, and their figures.
use strict;
use warnings;

use List::Util qw(uniq);
use Test::More;

use Fairshare::Command qw(fault);
use Fairshare::Folders qw(files_in);
use Fairshare::Test    qw(output read_file refuses scratch undated write_file);

sub page {
    my @arguments = @_;
    return output(@arguments, qw(--format html));
}

sub findings_in {
    my ($page) = @_;
    return [ $page =~ m{^<p class="finding">(.*)</p>}mg ];
}

sub findings {
    my @arguments = @_;
    return findings_in(page(@arguments));
}

# The pages of --split, by the names of their files.
sub split_pages {
    my ($name, @arguments) = @_;
    output(@arguments, '--output', scratch($name));
    return { map { $_ => read_file(scratch("$name/$_")) } files_in(scratch($name)) };
}

sub names_in {
    my ($page) = @_;
    return join q{ }, uniq sort +($page =~ s/.*<body>[^\n]*//sr) =~ /\b(arts|film|music|science|hep)\b/g;
}

sub charted {
    my @arguments = @_;
    my ($trends) = page(@arguments) =~ /id="s-trends"(.*)id="s-tree"/s;
    return join q{ }, $trends =~ /^<figure><figcaption>(?:<a[^>]*>)?([a-z]*)/mg;
}

my @tree = ('--shares', write_file('tree', 'name,parent,weight', 'arts,,1', 'film,arts,1', 'music,arts,1', 'science,,3', 'hep,science,1'));
my @jobs = ('--jobs', write_file('jobs', 'share,status,cpus,submitted,started,ended,time_limit',
    'film,completed,10,2026-11-01 00:00,2026-11-01 01:00,2026-11-01 11:00,12:00:00',
    'music,completed,20,2026-11-02 00:00,2026-11-02 03:00,2026-11-02 13:00,12:00:00',
    'hep,completed,10,2026-11-20 00:00,2026-11-20 00:00,2026-11-20 10:00,12:00:00',
    'film,running,8,2026-12-04 00:00,2026-12-04 00:00,,48:00:00',
    'hep,queued,8,2026-12-04 12:00,,,12:00:00'));
my @grants   = ('--grants', write_file('grants', 'share,amount,from,to', 'film,50,2026-11-01,2027-10-31', 'hep,200,2026-11-01,2027-10-31'));
my @now      = qw(--timezone UTC --now 2026-12-05);
my @all      = (@tree, @jobs, @now);
my @november = ('report', @all, qw(--period 2026-11));

# 100 core-hours in 30 days leave hep 100, which last 30 more.
is_deeply(
    findings(@november, @grants),
    [
        'In November 2026, jobs used 400 core-hours.',
        'The most went to arts: 75% of that, for 25% of the pledges.',
        'The largest excess is that of arts: 200 core-hours over its pledge of 100. The largest shortfall is that of science: 200 core-hours under its pledge of 300.',
        'The core-hours granted to film are used up.',
        'At the recent rate, hep runs out of core-hours on 2026-12-31.',
        'Of 3 jobs that started, half waited at most 60 minutes, and 95% at most 3 hours.',
    ],
    'a past period speaks of that period'
);
is(findings('report', @all, qw(--period 2026-12))->[-1], '1 share is starved at 2026-12-05 00:00 (UTC).', 'one that is not over says when now is');
is(findings('report', @all, qw(--capacity 16))->[0], 'At 2026-12-05 00:00 (UTC), jobs are using 8 cores (50% of the 16 available).', 'so does the present');
is(findings('check', @tree, @jobs, qw(--timezone UTC))->[0], 'At 2026-12-04 12:00 (UTC), jobs are using 8 cores.', 'an export is of its own time');
like(page('report', @all), qr/^Made at [0-9: -]+[(]UTC[)] from jobs[.]$/m, 'a page names its origin, without the folder');

my $march = page('report', '--shares', fault('ab.csv'), '--jobs', fault('march.psv'), qw(--period 2026-03 --now 2026-12-26));
like($march, qr/In March 2026, jobs used 8 core-hours/, 'a page of March speaks of March');
unlike($march, qr/starved/i, '... and has no alert of December');
is_deeply(findings('waits', @all, qw(--period 2026-12)),
    ['From 1 December 2026 to 4 December 2026, 1 job started, without a wait; 1 job had not started by the end.'], 'that of waits has only the waits');
is(findings('budget', @all, @grants)->[0], 'The core-hours granted to film are used up.', 'that of budget begins with the grants');
is(findings('budget', @all, '--grants', write_file('tight', 'share,amount,from', 'film,300,2026-11-01'))->[-1],
    'Running jobs may use the rest of the core-hours granted to film.', 'a grant that only time limits overdraw is not used up');
refuses([ @november, @grants, qw(--status completed --format html) ], '--grants is only for a page about all jobs', 'grants are not set against some of the jobs');

is(charted(@november),                        'arts science', 'the charts are of the heaviest');
is(charted(@november, '--chart', 'hep,film'), 'hep film',     '... or of those that are named');
refuses([ @november, qw(--chart hpe --format html) ], 'share "hpe"', '... which must exist');

subtest 'a page for each group' => sub {
    my @winter = ('report', @all, @grants, qw(--period 2026-11..2027-01));
    my $pages  = split_pages('pages', @winter, qw(--split 1));

    is_deeply([ sort keys %{$pages} ], [qw(arts.html index.html science.html)], 'there is a file for each, and an index');
    is_deeply([ map { names_in($pages->{"$_.html"}) } qw(arts science index) ],
        [ 'arts film music', 'hep science', 'arts science' ], 'each has nothing of the others');
    is(undated($pages->{"$_.html"}) =~ s/\n\z//r, undated(page(@winter, '--under', $_)) =~ s/\n\z//r, "that of $_ is the page of --under") for qw(arts science);

    # arts is starved, and would hide film. science is not, but its bio is; and so is solo, which is above the groups.
    my @starving = ('report',
        '--shares', write_file('faculties', 'name,parent,weight', 'arts,,1', 'film,arts,1', 'music,arts,1', 'science,,1', 'hep,science,1', 'bio,science,1', 'solo,,1'),
        '--jobs',   write_file('present', 'share,status,cpus,gpus', 'film,queued,50,50', 'hep,running,90,90', 'bio,queued,50,50', 'solo,queued,50,50'));
    for my $resources ('cpu', 'cpu,gpu') {
        my $starved = split_pages('starved', @starving, '--resource', $resources, qw(--split 2));
        my @alerts;
        for my $file (sort keys %{$starved}) {
            push @alerts, map { "$file:$_" } $starved->{$file} =~ /([a-z]+) is running [\d.]+ of the [\d.]+ (?:it|cpus)/g;
        }
        is_deeply(\@alerts, [qw(bio.html:bio film.html:film solo.html:solo)], "each group has its own alerts, of $resources");
    }

    my $hostile = write_file('hostile', 'name,parent,weight', map { "$_,,1" } '../up', 'index', '-a b', 'a~20b', '$(x).php', 'größe');
    my @files   = qw(a~7e20b.html gr~c3~b6~c3~9fe.html ~24~28x~29~2ephp.html ~2da~20b.html ~2e~2e~2fup.html ~69ndex.html);
    my $named   = split_pages('hostile-pages', 'report', '--shares', $hostile, @jobs, qw(--split 1));
    my $index   = delete $named->{'index.html'};
    is_deeply([ sort keys %{$named} ],            \@files, 'names stay text in file names');
    is_deeply([ sort $index =~ /href="([^"]*)"/g ], \@files, '... and in links');

    my @split = ('report', @all, '--split');
    refuses([ @split, 1 ],                                                  '--split needs --output',     'they need a folder');
    refuses([ @split, 1, '--output', scratch('pages'), qw(--format csv) ], 'takes no --format but html', 'they are HTML');
    refuses([ @split, 3, '--output', scratch('pages') ],                    'no share is at depth 3',     'their depth must have shares');
    refuses([ @split, 1, '--output', write_file('plain', 'text') ],         'cannot write in the folder', 'a file is no folder');
};

# film moves to science on the 2nd, after its job: that counts for arts, and science's page does not have it.
subtest 'a tree that changes' => sub {
    my @report = ('report', @jobs, @now, qw(--period 2026-11 --capacity 10));
    my @dated  = ('--shares', write_file('dated', 'name,parent,weight,valid_from',
        'arts,,1,', 'film,arts,1,', 'music,arts,1,', 'science,,3,', 'hep,science,1,', 'film,science,1,2026-11-02'));
    my @deep = ('--shares', write_file('deep', 'name,parent,weight,valid_from',
        'top,,1,', 'arts,top,1,', 'music,arts,1,', 'film,music,1,', 'music,arts,2,2026-11-02'));
    my $pages = split_pages('dated-pages', @report, @dated, qw(--split 1));

    is_deeply(
        [ grep { /^In / } map { @{ findings_in($pages->{"$_.html"}) } } qw(arts science) ],
        [
            'In November 2026, arts used 300 core-hours (17% of the 1,800 pledged to it).',
            'In November 2026, science used 100 core-hours (1.9% of the 5,400 pledged to it).',
        ],
        'charges a job to the group that it ran in'
    );
    is(names_in($pages->{'arts.html'}),                          'arts film music', 'shows no other group');
    is(names_in(page(@report, @deep, qw(--under arts --depth 3))), 'arts music',      'counts --depth from the top');
    is(findings(@report, @dated)->[1], 'The most went to arts: 75% of that, for 25% of the pledges.', 'charges so on one page too');
};

done_testing();
