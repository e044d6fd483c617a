/* What Slurm's PrivateData hides from this user. Slurm leaves it out without a word. */
#ifndef FAIRSHARE_CLI_PRIVACY_H
#define FAIRSHARE_CLI_PRIVACY_H

#include "cli/input/site.h"

/* Warn if a part of the file is hidden, or was from whoever took the snapshot. Returns whether. */
extern bool privacy_warn(SiteFile file);

/* It gets those warnings, if it is set. */
extern void (*privacy_listener)(const char *message);

/* The names of the files of which a part is hidden, a line each; or "none". */
extern char *privacy_hidden_files(void);

#endif
