/* Running Slurm's commands, so that they print the same for every user. */
#ifndef FAIRSHARE_CLI_SLURM_H
#define FAIRSHARE_CLI_SLURM_H

#include "cli/input/input.h"

/* The output of a command, whose words are parted by spaces. If it fails, so do we. */
extern Input *slurm_open(const char *line, Seal *seal);

/* All of the output of one that we can do without; NULL if it fails. */
extern const char *slurm_ask(const char *const *arguments);

/* slurmdbd's settings; empty if it does not show them. */
extern const char *slurm_database_config(void);

/* A value in what `show config` prints, or NULL. */
extern const char *slurm_setting(const char *config, const char *name);

#endif
