/* The HTML pages. The extension writes them, from what is bound here. */
#ifndef FAIRSHARE_CLI_PAGES_H
#define FAIRSHARE_CLI_PAGES_H

#include "cli.h"

/* Bind $frame to the options that every page takes. `title` serves without --title (frame.c). */
extern void bind_frame(const char *title);

/* What a page about shares has. */
typedef enum PagePart
{
	PAGE_PRESENT = 1 << 0, /* what is running and waiting */
	PAGE_PERIOD = 1 << 1,  /* what was used, after measure_period */
	PAGE_BUDGETS = 1 << 2, /* after bind_budgets */
	PAGE_WAITS = 1 << 3,
} PagePart;

/* After measure_period: those two, as far as the input has them. It binds the budgets. */
extern int further_page_parts(void);

/* Of the selection in hand. It is gathered or, with --split, written into the folder of --output. */
extern void print_share_page(const char *title, int parts);

#endif
