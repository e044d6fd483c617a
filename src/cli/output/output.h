/* Delivering what the command prints, and replacing files whole or not at all. */
#ifndef FAIRSHARE_CLI_OUTPUT_H
#define FAIRSHARE_CLI_OUTPUT_H

#include "cli/cli.h"

#include <sys/stat.h>

/* To the file of --output, or else to standard output. */
extern void output_deliver(const char *content);

/* A reader of the file sees the old content or the new, never a part. */
extern void replace_file(const char *path, const char *content);

/* The length of the folder's part of a path, with its slash. */
extern int folder_length(const char *path);

/* For mkstemp or mkdtemp: a hidden name in the folder of the path. */
extern char *hidden_beside(const char *path);

/* Give a new file or folder the owner, group and mode of the one that it replaces. */
extern bool keep_access(int descriptor, const struct stat *old);

/* Remove a replacement that is half written. This is safe in a signal handler. */
extern void output_discard(void);

#endif
