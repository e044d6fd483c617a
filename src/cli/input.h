/* Users' files, as UTF-8. */
#ifndef FAIRSHARE_CLI_INPUT_H
#define FAIRSHARE_CLI_INPUT_H

#include "cli.h"

#include <iconv.h>

#include "fe_utils/simple_list.h"

/* So few that both sides use the same memory again, which is much faster than new. */
#define PIECE_BYTES (256 << 10)

typedef struct Input
{
	const char *name; /* for messages */
	FILE *file;
	int64 size; /* 0 if it is not known */
	int64 taken;
	bool ended;
	iconv_t converter; /* with --encoding */
	StringInfoData unconverted;
	int64 lines_converted;
} Input;

/* A path of - is standard input. */
extern Input *input_open(const char *path);
extern void input_close(Input *input);

/* Append the next piece. The last of it sets `ended`. */
extern void input_read(Input *input, StringInfo piece);

/* The files that --jobs names, with each folder's in order of name. All can be read. */
extern SimpleStringList job_paths(void);

#endif
