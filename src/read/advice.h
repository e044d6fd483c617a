/* How a message spells an option, so that each caller is told only their own way to give it. */
#ifndef FAIRSHARE_READ_ADVICE_H
#define FAIRSHARE_READ_ADVICE_H

#include "common/text.h"

typedef enum Caller
{
	CALLER_READER, /* read_jobs and its kin */
	CALLER_SQL,	   /* an answer, such as fairshare_report */
	CALLER_COMMAND,
} Caller;

/* An option that takes one of two words: "--dates dmy or --dates mdy". It follows "with". */
extern const char *choice_advice(Caller caller, const char *option, const char *one,
								 const char *other);

#endif
