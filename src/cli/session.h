/*
 * The database that the options name, and the run's one transaction. All its settings are local,
 * so a run sees one state of the database, and works through a pooler.
 */
#ifndef FAIRSHARE_CLI_SESSION_H
#define FAIRSHARE_CLI_SESSION_H

#include "cli/cli.h"

/* Connect, perhaps to a throwaway server, begin in this mode, and check that the extension is that of this release. */
extern void session_begin(const char *mode);
extern void session_commit(void);

extern bool session_is_throwaway(void);

#endif
