/* The folder of --split, in which no page of a group that has gone may stay. */
#ifndef FAIRSHARE_CLI_SPLIT_H
#define FAIRSHARE_CLI_SPLIT_H

#include "cli/cli.h"

/*
 * Write the pages of fairshare_reply, and remove the pages that the last --split wrote there and that are
 * not among them. The folder is created if need be. If a file in a page's place is no page of the same
 * subcommand, the command ends before anything is written. With --under, the index of a whole tree or of
 * another branch stays, and so do its pages.
 */
extern void split_write(const char *folder, const PGresult *pages);

#endif
