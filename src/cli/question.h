/* The options as the JSON that fairshare_ask takes. */
#ifndef FAIRSHARE_CLI_QUESTION_H
#define FAIRSHARE_CLI_QUESTION_H

#include "cli/cli.h"

/* Those of the command line, with _ for - in their names, and what the extension must know of the output. */
extern const char *options_as_json(void);

/* Those of a question to Slurm about this period, in the zone of --timezone. */
extern const char *period_as_json(const char *period);

#endif
