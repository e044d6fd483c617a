/* A snapshot's folder, which takes the place of the last one whole or not at all. */
#ifndef FAIRSHARE_CLI_FOLDER_H
#define FAIRSHARE_CLI_FOLDER_H

#include "cli/input/site.h"

/* Begin a hidden one beside the path. What is at the path must be nothing, empty or a snapshot. */
extern void folder_begin(const char *path);

/* Copy an input into it, and close that. */
extern void folder_add(SiteFile file, Input *input);

/* Give it its name. Returns whether it replaced a snapshot. */
extern bool folder_deliver(void);

/* Remove one that is half written. This is safe in a signal handler. */
extern void folder_discard(void);

#endif
