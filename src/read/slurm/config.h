/* The settings that scontrol show config prints, or some of its lines. */
#ifndef FAIRSHARE_READ_SLURM_CONFIG_H
#define FAIRSHARE_READ_SLURM_CONFIG_H

#include "read/reader.h"

/* For the table of formats */
extern bool settings_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern SettingRecords settings_read(Reader *reader);

#endif
