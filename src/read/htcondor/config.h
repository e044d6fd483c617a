/* The settings in one of HTCondor's configuration files, or in condor_config_val's dump of them all. */
#ifndef FAIRSHARE_READ_HTCONDOR_CONFIG_H
#define FAIRSHARE_READ_HTCONDOR_CONFIG_H

#include "common/name_table.h"
#include "read/lines.h"

typedef struct CondorConfig
{
	NameTable settings;
	Lines *lines;	/* whose current line is that of the setting in hand */
	int64 expanded; /* bytes so far */
} CondorConfig;

extern bool config_line_sets(Span line, const char *name);

extern void config_read(CondorConfig *config, Lines *lines);

/* What the negotiator would get, with macros expanded. If it is not set: empty, NaN, or `otherwise`. */
extern Span config_text(CondorConfig *config, const char *name);
extern double config_number(CondorConfig *config, const char *name, double most);
extern bool config_boolean(CondorConfig *config, const char *name, bool otherwise);

#endif
