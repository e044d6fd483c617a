/* The folder of --split, in which no page of a group that has gone may stay. */
#ifndef FAIRSHARE_CLI_SPLIT_H
#define FAIRSHARE_CLI_SPLIT_H

#include "cli.h"

/*
 * Create the folder if need be, and remove the pages that the last --split wrote there and that are not
 * among these rows of share_pages. Do so before the index is replaced, so that a failure forgets none.
 */
extern void split_prepare(const char *folder, const PGresult *pages);

#endif
