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
	const Described
		*amounts;	/* columns in the units of what is counted, which also get a name with that */
	bool over_time; /* they are times hours */
	const char *amounts_prefix; /* if it is another */
} Metrics;

/* The labels of a row that is about a share. */
extern const Described share_labels[];

/* The amounts of a report over a period, and the prefix of its other metrics. */
extern const Described amounts_over_time[];

#define PERIOD_PREFIX "fairshare_period_"

/* As --format says, if that is csv, json or prometheus. */
extern void print_rows(const char *sql, const Metrics *metrics);

/* As psql does, below a caption if there is one. */
extern void print_table(const char *caption, const char *sql);

/* One line, with its control characters spelled out. All text that has a user's words goes through these. */
extern void print_sentence(const char *text);

/* Each field that is not NULL, as a line. */
extern void print_lines(const char *sql);

/* Like print_rows, or of a page, for each result. With --by, rows end in their group (gather.c). */
extern void gather_rows(const char *sql, const Metrics *metrics);
extern void gather_page(const char *sql);
extern void print_gathered(void);

extern void print_csv(const PGresult *rows);

/* (prometheus.c) */
extern void print_metrics(const PGresult *rows, const Metrics *metrics);
extern void print_unit_metrics(const PGresult *rows, const Metrics *metrics);

/* The labels that tell this form of a subcommand from its others, in braces. */
extern void print_form_labels(const Metrics *metrics);

/* Bind $data_time to the latest that is known of the jobs, or NULL. Returns whether their own times tell it (age.c). */
extern bool bind_data_time(void);

/* How old the jobs behind these metrics are. */
extern void print_data_age(const Metrics *metrics);

#endif
