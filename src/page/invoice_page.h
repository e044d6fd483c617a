/* The page of an invoice. */
#ifndef FAIRSHARE_PAGE_INVOICE_PAGE_H
#define FAIRSHARE_PAGE_INVOICE_PAGE_H

#include "page/frame.h"

/* A share with its total, or a line that is charged to the share before it. Figures are decimals, or NULL. */
typedef struct InvoiceRow
{
	const char *name; /* of the share, or what the line is for */
	const char *remark;
	int level;
	const char *total;
	const char *quantity; /* only a line has these four */
	const char *unit;
	const char *price;
	const char *amount;
} InvoiceRow;

typedef struct InvoiceSheet
{
	Frame frame;
	Period period;
	const char *caption;
	const char *total;	  /* in words; NULL if nothing has a price */
	const char *unpriced; /* likewise; NULL if all has */
	VECTOR(InvoiceRow) rows;
} InvoiceSheet;

extern void invoice_page_write(StringInfo out, const InvoiceSheet *sheet);

#endif
