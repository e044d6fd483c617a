/* The HTML pages. The extension writes them, from what is bound here. */
#ifndef FAIRSHARE_CLI_PAGES_H
#define FAIRSHARE_CLI_PAGES_H

#include "cli.h"

/* Bind $frame to the options that every page takes. `title` serves without --title (frame.c). */
extern void bind_frame(const char *title);

#endif
