/* Prices from a CSV file. */
#ifndef FAIRSHARE_READ_PRICES_H
#define FAIRSHARE_READ_PRICES_H

#include "read/reader.h"

/* For the table of formats. */
extern PriceList csv_read_prices(Reader *reader);

#endif
