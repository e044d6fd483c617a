/*
 * The files that the command sends. It is asked for one kind after another, so it needs to know nothing of
 * what an answer reads. Small files are kept whole, and the jobs go onto a pile.
 */
#ifndef FAIRSHARE_ANSWER_FILES_H
#define FAIRSHARE_ANSWER_FILES_H

#include "answer/input/pile.h"

/* In the order in which they are asked for. */
typedef enum FileKind
{
	FILE_TIME, /* of a site, or else when the files of jobs last changed */
	FILE_SCHEDULER_CONFIG,
	FILE_CONFIG,
	FILE_SHARES, /* those of the option, or else a site's; likewise the nodes */
	FILE_USAGE,
	FILE_ASSOC,
	FILE_GRANTS, /* those of the option, or else a site's tree */
	FILE_PRICES,
	FILE_NODES,
	FILE_SCENARIOS, /* each value of node_changes that is the name of one */
	FILE_PARTITIONS,
	FILE_QOS,
	FILE_CALENDAR, /* the reservations of the present and the future */
	FILE_LICENCES,
	FILE_PAST,	/* these four have jobs */
	FILE_STEPS, /* of those of FILE_PAST, which it only tells the use of */
	FILE_QUEUE,
	FILE_JOBS,
	FILE_WINDOW, /* the time of which FILE_PAST has all jobs */
	FILE_EVENTS, /* these two are of that time */
	FILE_RESERVATIONS,
	FILE_STATE, /* the alerts of the last time, as a reply gave them */
	FILE_KINDS,
} FileKind;

#define FILE_BIT(kind) ((uint32) 1 << (kind))

#define EVENT_FILES (FILE_BIT(FILE_EVENTS) | FILE_BIT(FILE_RESERVATIONS))

extern const char *const file_kind_names[];

typedef struct TextFile
{
	const char *name;		/* NULL if there is no such file */
	StringInfoData content; /* UTF-8, unless it is at fault */
	const char *caveats;	/* what Slurm is known to hide of it, a line each; or NULL */
} TextFile;

typedef struct Files
{
	uint32 asked; /* the kinds that have been asked for, and of those the last */
	FileKind coming;
	TextFile texts[FILE_KINDS];
	VECTOR(TextFile) scenarios; /* of FILE_SCENARIOS, once each has come whole */
	Pile *pile;					/* NULL if the jobs are a table's */
	bool past_stops_in_line;	/* FILE_PAST does */

	/* If load keeps one beside that table. Only its queue goes onto the pile. */
	struct LoadedSite *site;
} Files;

/* Whether Slurm, a snapshot or a loaded site is read; and whether no other option takes its place for a part. */
extern bool site_is_given(const Question *question);
extern bool site_gives_shares(const Question *question);
extern bool site_gives_jobs(const Question *question);

/* Whether it is a snapshot, or was loaded from one. */
extern bool site_is_snapshot(const Question *question);

/* Whether an option names the file of that kind. */
extern bool file_is_named(const Question *question, FileKind kind);

/* The next kind that the question's needs call for, which is then taken as asked for; or FILE_KINDS. */
extern FileKind files_ask(Question *question);

/* Whether no kind up to this one is still to be asked for. */
extern bool files_have_come(const Question *question, FileKind last);

/* Whether the answer cannot do without that file of a site. */
extern bool file_is_required(const Question *question, FileKind kind);

/* A piece of a file of the kind that is coming. */
extern void files_take(Question *question, const char *name, Span piece, bool last);

/* A caveat about such a file. */
extern void files_note(Question *question, const char *message);

static inline const TextFile *
file_of(const Question *question, FileKind kind)
{
	return question->files->texts[kind].name ? &question->files->texts[kind] : NULL;
}

/* Call a reader of whole files, such as reader_nodes. Its errors and warnings name the file. */
#define FILE_READER(name, type, read)                                                              \
	static void name(Reader *reader, void *call)                                                   \
	{                                                                                              \
		*(type *) ((FileCall *) call)->result = read(reader, ((FileCall *) call)->content);        \
	}                                                                                              \
	extern int no_such_variable

typedef struct FileCall
{
	Span content;
	void *result;
} FileCall;

typedef void (*FileReader)(Reader *reader, void *call);

extern void file_read(const TextFile *file, const ReadOptions *reading, FileReader read,
					  void *result);

/* That of FILE_TIME. Returns false, and leaves `time` as it is, if there is no such file. */
extern bool input_time_known(const Question *question, TimestampTz *time);

extern TimestampTz time_of_file(const TextFile *file);

/* A value in the controller's settings; NULL if they lack it, or there are none. */
extern const char *controller_setting(Question *question, const char *name);

#endif
