# The elements of one of our pages, which close every tag but <meta>. Taking a text or an attribute
# removes it, so that what is left of a page is what nobody has looked at.
package Fairshare::Html;

use strict;
use warnings;

use Carp qw(croak);

# The attributes that tell or draw a figure.
my %shows = (title => qr/\d/, d => qr/\d/, style => qr/--p:|width:[\d.]+%/, x => qr/%/, viewBox => qr/\d/);

sub unescape {
    my ($text) = @_;
    return $text =~ s/&#(\d+);/$1 < 128 ? chr $1 : '-'/ger;
}

sub parse {
    my ($class, $html) = @_;
    my @open = bless { tag => 'document', attributes => {}, content => [] }, $class;

    $html =~ s{<!DOCTYPE html>|<meta [^>]*>|<style>.*?</style>}{}gs;
    while ($html =~ m{\G(?:([^<]+)|</(\w+)>|<(\w+)([^>]*?)(/?)>)}gc) {
        my ($text, $closed, $tag, $attributes, $is_empty) = ($1, $2, $3, $4, $5);

        if (defined $text) {
            push @{ $open[-1]{content} }, unescape($text);
        }
        elsif (defined $closed) {
            croak "</$closed> closes no such element" if pop(@open)->{tag} ne $closed;
        }
        else {
            my $element = bless { tag => $tag, attributes => { $attributes =~ /([\w-]+)="([^"]*)"/g }, content => [] }, $class;
            push @{ $open[-1]{content} }, $element;
            push @open,                   $element if !$is_empty;
        }
    }
    croak 'the page is not whole' if @open != 1 || (pos $html // 0) != length $html;
    return $open[0];
}

sub tag {
    my ($self) = @_;
    return $self->{tag};
}

sub attribute {
    my ($self, $name) = @_;
    return unescape($self->{attributes}{$name} // q{});
}

sub has_class {
    my ($self, $class) = @_;
    return index(" @{[ $self->attribute('class') ]} ", " $class ") >= 0;
}

# The elements directly inside, or those with that tag.
sub children {
    my ($self, $tag) = @_;
    return grep { ref && (!defined $tag || $_->{tag} eq $tag) } @{ $self->{content} };
}

# All elements inside with that tag, and perhaps class.
sub find {
    my ($self, $tag, $class) = @_;
    my @ahead = reverse grep { ref } @{ $self->{content} };
    my @found;

    while (my $element = pop @ahead) {
        push @found, $element if $element->{tag} eq $tag && (!defined $class || $element->has_class($class));
        push @ahead, reverse grep { ref } @{ $element->{content} };
    }
    return @found;
}

sub text {
    my ($self) = @_;
    return join q{}, map { ref ? $_->text : $_ } @{ $self->{content} };
}

sub take_text {
    my ($self) = @_;
    my $text   = join q{}, map { ref ? $_->take_text : $_ } @{ $self->{content} };

    $self->{content} = [ $self->children ];
    return $text;
}

sub take_attribute {
    my ($self, $name) = @_;
    return unescape(delete $self->{attributes}{$name} // q{});
}

# The texts that are left, and the attributes that show a figure.
sub remains {
    my ($self) = @_;
    my $attributes = $self->{attributes};

    return (
        map  { "$_: $attributes->{$_}"         =~ s/([a-zA-Z:])(?=\d)/$1 /gr }
        grep { $shows{$_} && $attributes->{$_} =~ $shows{$_} } keys %{$attributes}
        ),
        map { ref ? $_->remains : $_ } @{ $self->{content} };
}

1;
