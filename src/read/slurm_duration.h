/* Slurm's spellings of a length of time. */
#ifndef FAIRSHARE_READ_SLURM_DURATION_H
#define FAIRSHARE_READ_SLURM_DURATION_H

#include "common/text.h"
#include "common/times.h"

/*
 * [D-]HH:MM:SS or MM:SS, in microseconds; a bare number counts `unit` seconds. UNLIMITED and its kin
 * are NO_DURATION. Returns false for any other text.
 */
extern bool slurm_read_duration(Span text, int unit, int64 *duration);

#endif
