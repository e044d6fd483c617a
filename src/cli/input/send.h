/*
 * Sending the extension the files that it asks for. The command knows which files there are, but
 * not which of them an answer reads.
 */
#ifndef FAIRSHARE_CLI_SEND_H
#define FAIRSHARE_CLI_SEND_H

#include "cli/input/site.h"

/* All that the open question needs. `job_paths` are the files of --jobs. */
extern void send_files(const SimpleStringList *job_paths);

/* For an open question to Slurm: send only the time, and return the window of the past jobs that it then wants. */
extern Window send_time_for_window(void);

#endif
