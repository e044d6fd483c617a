/* Streaming files of jobs through the extension, which answers each piece with packed jobs. */
#ifndef FAIRSHARE_CLI_READING_H
#define FAIRSHARE_CLI_READING_H

#include "options.h"
#include "sources.h"

/* What the extension has said of a file. */
typedef struct JobFile
{
	const char *name;
	int64 lines_before; /* a job's line counts those of earlier files too */
	int64 lines;
	const char *format; /* in words; NULL if the file is blank */
	const char *format_name;
	bool from_slurm;
	bool streams;	   /* each piece can be stored as it comes, and is one part */
	const char *roles; /* each between spaces */
	const char *cpus;  /* of its machine, or NULL */
} JobFile;

typedef struct JobFiles
{
	JobFile *items;
	int count;
} JobFiles;

/* The jobs lie part by part, and `sizes` has the bytes of each in decimal. */
typedef void (*PieceTaker)(const JobFile *file, const char *jobs, int length, const char *sizes);

/* Read the files of --jobs, or those of a site that are `wanted`. `purpose` and `parts` are those of read_jobs_piece. */
extern JobFiles read_job_files(JobsWanted wanted, const char *purpose, int parts, PieceTaker take);

/* Packed events that tell how far the files so far go. Every batch needs them. */
extern StringInfoData log_ends;

/* Bind $reading to the options for a reader, whose columns are named by `header` if that is given. */
extern void bind_reading_options(OptionId header);

#endif
