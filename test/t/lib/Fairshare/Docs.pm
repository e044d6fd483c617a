# The examples in the docs, for the tests that run them.
package Fairshare::Docs;

use strict;
use warnings;

use Carp     qw(croak);
use Exporter qw(import);

use Fairshare::Test qw(read_file);

our @EXPORT_OK = qw(blocks);

# The text of each fenced block of a language under a heading of a page, and under its subheadings. There must be one.
sub blocks {
    my ($page, $heading, $language) = @_;
    my $text = read_file($page);
    my ($level, @blocks);

    # A block is taken whole, so that a comment in it is no heading.
    while ($text =~ /^```(?<language>\w*)\n(?<block>.*?)^```$|^(?<marks>#+) (?<title>[^\n]*)/msg) {
        if (!$+{marks}) {
            push @blocks, $+{block} if $level && $+{language} eq $language;
        }
        elsif ($level) {
            last if length $+{marks} <= $level;
        }
        elsif ($+{title} eq $heading) {
            $level = length $+{marks};
        }
    }
    croak qq{$page has no heading "$heading"}                 if !$level;
    croak qq{$page has no block of $language under "$heading"} if !@blocks;
    return @blocks;
}

1;
