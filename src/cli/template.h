/*
 * The template of the throwaway server: an archive of a fresh one, in the user's own cache. To unpack it takes
 * a tenth of the time of initdb.
 */
#ifndef FAIRSHARE_CLI_TEMPLATE_H
#define FAIRSHARE_CLI_TEMPLATE_H

#include "cli/cli.h"

typedef struct Template
{
	int file;	 /* -1 if there is no cache to keep one in */
	bool is_new; /* the file is empty, and open for writing */
	const char *folder;
	const char *name;
	const char *draft; /* its path, while it is new */
} Template;

/* That of these programs, on this machine's clock. One that another user may have written is not taken. */
extern Template template_open(const char *const *programs, int count);

/* Keep it in place of all others if it is whole, and else remove it. */
extern void template_close(const Template *template, bool is_whole);

#endif
