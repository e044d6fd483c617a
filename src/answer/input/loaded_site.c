#include "answer/input/loaded_site.h"

#include "catalog/pg_class.h"
#include "commands/comment.h"
#include "utils/builtins.h"

#include "answer/input/timelines.h"
#include "time/period.h"

#define PIECE_BYTES (1 << 20)

/* A nightly load may be a little late. */
#define FRESH_FOR (25 * USECS_PER_HOUR)

bool
shares_are_of_site(const UserTable *table)
{
	const char *comment = GetComment(table->oid, RelationRelationId, 0);

	return is_kept_by_load(table->oid) && comment && strcmp(comment, SHARES_OF_SITE) == 0;
}

static void
note_kind(TupleTableSlot *row, void *state)
{
	LoadedSite *site = state;

	for (int i = 0; i < row->tts_nvalid; i++)
		if (row->tts_isnull[i])
			return;
	for (FileKind kind = 0; kind < FILE_KINDS; kind++)
		if (strcmp(TextDatumGetCString(row->tts_values[0]), file_kind_names[kind]) == 0)
			site->kinds |= FILE_BIT(kind);
	site->is_snapshot = DatumGetBool(row->tts_values[1]);
	site->loaded = DatumGetTimestampTz(row->tts_values[2]);
	site->zone = zone_stored(TextDatumGetCString(row->tts_values[3]));
}

/* What a later load or the user has put in a table comes before the site's own. */
static uint32
kinds_replaced(const Question *question)
{
	const UserTable *shares = user_table_find(question, OPTION_SHARES_TABLE);

	return (shares && !shares_are_of_site(shares) ? FILE_BIT(FILE_SHARES) : 0) |
		   (option_given(question, OPTION_COLUMN) ? FILE_BIT(FILE_QUEUE) : 0);
}

/* Timelines of billing need a site's weights only for what its nodes are worth. The usual nodes are the usual jobs'. */
static const UserTable *
jobs_behind_timelines(const Question *question)
{
	Question usual = *question;

	if (!asks_for(question, REPORT | HISTORY) || option_given(question, OPTION_NODES) ||
		option_given(question, OPTION_NODES_TABLE) ||
		!counting_find(counting_new(resources_asked_for(question)), "billing"))
		return NULL;
	usual.tables[OPTION_JOBS_TABLE] = InvalidOid;
	usual.options.values[OPTION_JOBS_TABLE] = NULL;
	return user_table_find(&usual, OPTION_JOBS_TABLE);
}

LoadedSite *
loaded_site_find(Question *question)
{
	if (asks_for(question, LOAD) || site_is_given(question) || option_given(question, OPTION_JOBS))
		return NULL;

	const UserTable *jobs = user_table_find(question, OPTION_JOBS_TABLE);
	bool has_timelines = jobs && column_of_timelines(question, jobs);

	if (has_timelines)
		jobs = jobs_behind_timelines(question);

	const UserTable *table = jobs && user_table_column(jobs, "raw_id") >= 0
								 ? user_table_beside(jobs, SITE_SUFFIX)
								 : NULL;

	if (table == NULL ||
		!may_read_or_tell(question, table,
						  "the site's settings, such as those of billing, and its held jobs"))
		return NULL;

	LoadedSite *site = palloc0(sizeof(LoadedSite));

	site->table = table;
	user_table_query(
		table,
		psprintf("SELECT kind::pg_catalog.text, is_snapshot::pg_catalog.bool,"
				 " loaded::pg_catalog.timestamptz, zone::pg_catalog.text FROM %s ORDER BY 3",
				 table->sql),
		note_kind, site);
	if (site->kinds & FILE_BIT(FILE_SHARES))
		site->kinds |= FILE_BIT(FILE_GRANTS);
	site->kinds &= ~kinds_replaced(question);
	if (has_timelines)
		site->kinds &= FILE_BIT(FILE_CONFIG) | FILE_BIT(FILE_PARTITIONS) | FILE_BIT(FILE_QOS);
	return site->kinds != 0 ? site : NULL;
}

static void
keep_file(TupleTableSlot *row, void *state)
{
	TextFile *file = state;

	if (row->tts_isnull[0] || row->tts_isnull[1])
		return;

	const bytea *content = DatumGetByteaPP(row->tts_values[1]);
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(file->content.data));

	file->name = TextDatumGetCString(row->tts_values[0]);
	appendBinaryStringInfo(&file->content, VARDATA_ANY(content), (int) VARSIZE_ANY_EXHDR(content));
	file->caveats = slot_text(row, 2);
	MemoryContextSwitchTo(caller);
}

TextFile
loaded_site_file(const UserTable *table, FileKind kind)
{
	TextFile file = {0};

	initStringInfo(&file.content);
	user_table_query(
		table,
		psprintf("SELECT name::pg_catalog.text, content::pg_catalog.bytea, caveats::pg_catalog.text"
				 " FROM %s WHERE kind" EQUALS "'%s'",
				 table->sql, file_kind_names[kind]),
		keep_file, &file);
	return file;
}

/*
 * The present is the site's time, as a snapshot's is. But where loads follow a running cluster, yesterday
 * is the day before the clock's, and a queue that has grown old shows that they have stopped.
 */
static void
heed_clock(Question *question, TimestampTz clock)
{
	const LoadedSite *site = question->files->site;
	const char *period = asks_for(question, PLANNERS) ? NULL : option(question, OPTION_PERIOD);

	if (site->is_snapshot && site->loaded > question->now + FRESH_FOR)
		return;
	if (period && period_named(period, clock, session_timezone).start !=
					  period_named(period, question->now, session_timezone).start)
		question->now = clock;
	else if (period == NULL && clock > question->now + FRESH_FOR)
		caveat(question, "this is as of %s, since when the site has not been loaded",
			   timestamptz_to_str(question->now));
}

void
loaded_site_give(Question *question, FileKind kind)
{
	const LoadedSite *site = question->files->site;
	TimestampTz clock = question->now;

	if (!(site->kinds & FILE_BIT(kind)))
		return;

	TextFile file = loaded_site_file(site->table, kind);

	if (kind == FILE_GRANTS && file.name == NULL)
		file = loaded_site_file(site->table, FILE_SHARES);

	Span rest = {file.content.data, file.content.len};

	for (Span lines = span_of(file.caveats); lines.data;)
		caveat(question, "%s", span_copy(span_split(&lines, '\n')));
	for (bool last = kind == FILE_PAST || file.name == NULL; !last;)
	{
		Span piece = {rest.data, Min(rest.length, PIECE_BYTES)};

		rest = (Span){rest.data + piece.length, rest.length - piece.length};
		last = rest.length == 0;
		files_take(question, file.name, piece, last);
	}
	pfree(file.content.data);
	if (kind == FILE_TIME)
		heed_clock(question, clock);
}
