/* Users' files, as UTF-8, and what programs print. */
#ifndef FAIRSHARE_CLI_INPUT_H
#define FAIRSHARE_CLI_INPUT_H

#include "cli/cli.h"

#include <iconv.h>

#include "fe_utils/simple_list.h"
#include "cli/input/seal.h"

/*
 * A file goes to the server in pieces, which may be cut anywhere. They are so small that both sides
 * use the same memory again, and their copies stay in the processor's cache.
 */
#define PIECE_BYTES (60 << 10)

typedef struct Input
{
	const char *name; /* for messages */
	FILE *file;
	int64 size;	 /* 0 if it is not known */
	int64 taken; /* the bytes that were read */
	bool ended;
	bool of_child;				/* then its end is an error unless that program has succeeded */
	Seal *seal;					/* in that program's output, if any */
	iconv_t converter;			/* with --encoding */
	StringInfoData unconverted; /* read, but not yet a whole character */
	int64 lines_converted;
} Input;

/* A path of - is standard input. */
extern Input *input_open(const char *path);

/* One to which --encoding does not apply. A NULL file is an error, with errno as its cause. */
extern Input *input_of_stream(FILE *file, const char *name);
extern Input *input_of_text(const char *text, const char *name);
extern void input_close(Input *input);

/* Append the next piece. The last of it sets `ended`. */
extern void input_read(Input *input, StringInfo piece);

/* Read all that is left, and close it. */
extern StringInfoData input_take_all(Input *input);

extern char *path_in_folder(const char *folder, const char *name);

/* End the command if it would write to a file that an option names, or to one of the snapshot, read or not. */
extern void inputs_protect(void);

/* The files that --jobs names, with each folder's in order of name. All can be read. */
extern SimpleStringList job_paths(void);

#endif
