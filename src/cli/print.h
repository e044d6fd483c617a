/* A query's rows in each of the formats, onto the output. */
#ifndef FAIRSHARE_CLI_PRINT_H
#define FAIRSHARE_CLI_PRINT_H

#include "cli.h"

/* A column, and for Prometheus its label's name or its metric's help. Lists end in a NULL column. */
typedef struct Described
{
	const char *column;
	const char *text;
} Described;

typedef struct Metrics
{
	const char *prefix;
	const Described *labels;
	const Described *gauges;
} Metrics;

/* The labels of a row that is about a share. */
extern const Described share_labels[];

/* As --format says, if that is csv, json or prometheus. */
extern void print_rows(const char *sql, const Metrics *metrics);

/* As psql does, below a caption if there is one. */
extern void print_table(const char *caption, const char *sql);

/* The first column, a line each. */
extern void print_lines(const char *sql);

/* (prometheus.c) */
extern void print_metrics(const PGresult *rows, const Metrics *metrics);

#endif
