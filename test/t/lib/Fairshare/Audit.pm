# The check of one page. It takes each text and drawing off the page as it compares it with the true
# values, and a figure that is still there at the end is a fault like a wrong one.
package Fairshare::Audit;

use strict;
use warnings;

use List::Util qw(all first max min pairs);

use Fairshare::Figures qw(figures_in shows within);
use Fairshare::Html;

sub new {
    my ($class, $html) = @_;
    return bless { page => Fairshare::Html->parse($html), faults => [], checked => {} }, $class;
}

sub page {
    my ($self) = @_;
    return $self->{page};
}

sub holds {
    my ($self, $holds, $fault) = @_;
    push @{ $self->{faults} }, $fault if !$holds;
    return $holds;
}

# A text has just these figures, in this order. `place` is the kind of figure, and after a colon whose it is.
sub agree {
    my ($self, $place, $text, @true) = @_;
    my @shown = figures_in($text);

    $self->{checked}{ $place =~ s/:.*//sr } += @shown;
    return 1 if @shown == @true && all { shows($shown[$_], $true[$_]) } keys @shown;
    return $self->holds(0, "$place: \"$text\" should have " . (join('; ', map { ref ? $_->{name} : $_ } @true) || 'no figure'));
}

# Each sentence of an element goes to the first of the rules whose pattern it matches. That gets
# `facts` and the pattern's groups, and returns the true values.
sub sentences {
    my ($self, $element, $facts, @rules) = @_;

    for my $sentence (split /(?<=[.])\s+/, $element->take_text) {
        my $rule = first { $sentence =~ $_->[0] } pairs @rules;
        my @true = $rule ? $rule->[1]->($facts, $sentence =~ $rule->[0]) : ();
        $self->agree($rule ? 'sentence' : 'unchecked', $sentence, @true);
    }
    return;
}

# The same for the cells of a table's row, by their headings. Each rule gets `row` and the heading.
sub cells {
    my ($self, $place, $cells, $row, @rules) = @_;

    for my $cell (@{$cells}) {
        my $heading = $cell->attribute('data-label');
        my $rule    = first { $heading =~ $_->[0] } pairs @rules or next;
        $self->agree("$place, $heading", $cell->take_text, grep { ref || length } $rule->[1]->($row, $heading, $cell));
    }
    return;
}

# The bar in an element is filled to this fraction.
sub bar {
    my ($self, $place, $element, $fraction) = @_;
    my ($bar) = grep { $_->attribute('style') =~ /^--p:/ } $element, $element->find('div');

    return if !$bar;
    $self->agree("gauge: $place", $bar->take_attribute('style') =~ s/--p://r, within(100 * min(max($fraction, 0), 1), 0.5));
    return $bar;
}

# The sections of the page, each as its heading and the elements up to the next.
sub sections {
    my ($self) = @_;
    my ($body) = $self->{page}->find('body');
    my @sections;

    for my $element (map { $_->tag eq 'div' && $_->children('h2') ? $_->children : $_ } $body->children) {
        push @sections,          []       if $element->tag eq 'h2';
        push @{ $sections[-1] }, $element if @sections;
    }
    return @sections;
}

# The faults, and how many figures of each kind were checked. The caveats are the warnings, and no figures of the CSV.
sub verdict {
    my ($self) = @_;
    $_->take_text for map { ($_->find('li'), $_->find('summary')) } grep { $_->has_class('caveats') } $self->{page}->find('div');
    $self->agree('unchecked', $_) for grep { /\d|inf|nan/ } $self->{page}->remains;
    return { faults => $self->{faults}, checked => $self->{checked} };
}

1;
