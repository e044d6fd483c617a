/*
 * The formats that files may have. Every one fills the same JobRecord, ShareRecord or NodeRecord. A
 * file's lines are offered to the table's rows in order, until one recognizes a line. CSV accepts the
 * most, so it is last.
 *
 * To add a format:
 *
 * 1. Write a folder in src/read with `recognize` and the readers of what it holds: `open_jobs`,
 *    `take_job` and `close_jobs`; `read_shares`; or `read_nodes`. Give it a row in formats.c. JSON has
 *    a row of its own, with `recognize_json`, and takes its records from json_stream.h.
 * 2. Leave what the file does not tell unknown, and use Slurm's words for states. Repeats, charges and
 *    the answers then need nothing more.
 * 3. Make a file of jobs readable in pieces. A piece is some 60 kB, cut anywhere, and only the carry
 *    goes on to the next (see pieces.h). So `open_jobs` makes the format's state from the head of the
 *    file alone, since it runs again for each piece, and anything else to be kept goes into Findings.
 * 4. Never hold a record back, since its job's others may be in another piece, file or load. Give it
 *    MARK_PARTIAL and pass it on: they meet in job/assembly.c.
 * 5. Add a sample to test/sql/pieces.sql, a seed to test/fuzz/seeds, and the format to the docs.
 */
#ifndef FAIRSHARE_READ_FORMATS_H
#define FAIRSHARE_READ_FORMATS_H

#include "budget/prices.h"
#include "read/json_stream.h"
#include "read/options.h"
#include "read/records.h"
#include "read/site_records.h"

typedef struct Reader Reader;

/*
 * A format has the readers for what it holds. Each starts at the top of the file. One that finds its
 * lines starved returns at once, having changed nothing, and is called again when more has come.
 * Several may have one name: a command's text and its JSON, say.
 */
struct Format
{
	const char *name;
	const char *title; /* for messages */
	bool from_slurm;
	bool is_users_own; /* users write it themselves, in the encoding that they choose */
	bool is_queue;	   /* it shows only the jobs that have not ended */
	bool is_log;	   /* a scheduler's record of runs, which need not tell what waits */

	/* Whether `line`, which `lines` follow, shows the file to be of this format. */
	bool (*recognize)(const Reader *reader, Subject subject, Span line, Lines *lines);

	/* Instead, for a file of JSON: whether a record, or a list that has none, shows it. */
	bool (*recognize_json)(Subject subject, const JsonRecord *record);

	/* Jobs come one by one: after the head, each call takes a record and says if it was a job. */
	void (*open_jobs)(Reader *reader);
	bool (*take_job)(Reader *reader, JobRecord *job);
	Roles (*close_jobs)(Reader *reader); /* returns those that the file has */

	ShareRecords (*read_shares)(Reader *reader);
	NodeRecords (*read_nodes)(Reader *reader);
	PartitionRecords (*read_partitions)(Reader *reader);
	QosRecords (*read_qos)(Reader *reader);
	SettingRecords (*read_settings)(Reader *reader);
	GrantRecords (*read_grants)(Reader *reader);
	PriceList (*read_prices)(Reader *reader);
};

/* The table of formats ends in one without a name (formats.c). */
extern const Format formats[];

/* The first of that name, or an error that lists the names (detect.c, like the rest). */
extern const Format *format_named(const char *name);
extern bool format_holds(const Format *format, Subject subject);

/* The format of a file of anything, or NULL. */
extern const Format *format_of_file(Reader *reader);

/* Set the reader's, or raise an error. Returns false if the file is blank or its lines starve. */
extern bool reader_find_format(Reader *reader, Subject subject);

#endif
