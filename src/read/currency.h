/* Signs such as $ and codes such as EUR, beside a figure or in a heading. */
#ifndef FAIRSHARE_READ_CURRENCY_H
#define FAIRSHARE_READ_CURRENCY_H

#include "common/text.h"

/* The one at either end, which is taken off; or nothing. */
extern Span figure_take_currency(Span *figure);

/* Likewise that of "Price (EUR)" or "Price €". */
extern Span heading_take_currency(Span *heading);

/* As € is of EUR, and $ of USD and CAD. */
extern bool currency_is_sign_of(Span sign, Span code);

#endif
