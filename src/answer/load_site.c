/* Keeping a site's files, which loaded_site.h gives to the answers. */
#include "answer/load.h"

#include "catalog/pg_type.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "answer/input/loaded_site.h"

#define COLUMNS                                                                                           \
	"kind pg_catalog.text PRIMARY KEY, name pg_catalog.text NOT NULL, content pg_catalog.bytea NOT NULL," \
	" caveats pg_catalog.text, is_snapshot pg_catalog.bool NOT NULL, zone pg_catalog.text NOT NULL,"      \
	" loaded pg_catalog.timestamptz NOT NULL, CONSTRAINT " LOAD_MARK " CHECK (kind IS NOT NULL)"

/* These are true of one moment. The others are settings, which last. */
#define OF_MOMENT                                                                                  \
	(FILE_BIT(FILE_TIME) | FILE_BIT(FILE_SHARES) | FILE_BIT(FILE_USAGE) | FILE_BIT(FILE_PAST) |    \
	 FILE_BIT(FILE_QUEUE) | FILE_BIT(FILE_LICENCES))

/* sacct answers after the site's time, and tells of what has happened since. */
#define LONGEST_ANSWER USECS_PER_HOUR

typedef VECTOR(Oid) Grantees;

static void
keep_grantee(TupleTableSlot *row, void *grantees)
{
	*vector_push(*(Grantees *) grantees) = DatumGetObjectId(row->tts_values[0]);
}

/* The queue has users' commands, so default privileges hold only for those who can load. */
static const UserTable *
create_table(const UserTable *jobs)
{
	const UserTable *table =
		table_create_beside(jobs, OPTION_JOBS_TABLE, SITE_SUFFIX, "the site's settings", COLUMNS,
							"A site's settings and queue, which fairshare load keeps");
	Grantees grantees = {0};

	store_query(
		NULL,
		psprintf("SELECT DISTINCT grantee FROM pg_catalog.pg_class c, pg_catalog.aclexplode(relacl)"
				 " WHERE c.oid" EQUALS "%u::pg_catalog.oid",
				 table->oid),
		keep_grantee, &grantees);
	for (const Oid *role = grantees.items; role < grantees.items + grantees.count; role++)
		if (*role == ACL_ID_PUBLIC ||
			pg_class_aclcheck(jobs->oid, *role, ACL_UPDATE) != ACLCHECK_OK)
			store_run(NULL, "REVOKE ALL ON %s FROM %s", table->sql,
					  *role == ACL_ID_PUBLIC ? "PUBLIC"
											 : quote_identifier(GetUserNameFromId(*role, false)));
	return table;
}

static bool
kept_time(const UserTable *table, TimestampTz *time)
{
	TextFile file = table ? loaded_site_file(table, FILE_TIME) : (TextFile){0};

	if (file.name)
		*time = time_of_file(&file);
	return file.name != NULL;
}

static void
drop_kinds(const UserTable *table, uint32 kinds)
{
	for (FileKind kind = 0; kind < FILE_KINDS; kind++)
		if (kinds & FILE_BIT(kind))
			store_run(NULL, "DELETE FROM %s WHERE kind" EQUALS "'%s'", table->sql,
					  file_kind_names[kind]);
}

static void
put_file(const Question *question, const UserTable *table, FileKind kind, const char *name,
		 Span content)
{
	static const char *const names[] = {"name", "content", "caveats"};
	Rows *fresh = fresh_new(names, (Oid[]){TEXTOID, BYTEAOID, TEXTOID}, lengthof(names));

	rows_text(fresh, name);
	rows_span(fresh, content);
	rows_text(fresh, question->files->texts[kind].caveats);
	rows_emit(fresh);
	store_run(fresh,
			  "INSERT INTO %s (name, content, caveats, kind, is_snapshot, zone, loaded)"
			  " SELECT *, '%s', %s, %s, pg_catalog.clock_timestamp() FROM fresh",
			  table->sql, file_kind_names[kind],
			  option_given(question, OPTION_SITE) ? "true" : "false",
			  quote_literal_cstr(name_of_zone(session_timezone)));
	fresh_end(fresh);
}

/* What an option names is not the site's. */
static void
put_files(const Question *question, const UserTable *table, uint32 kinds)
{
	for (FileKind kind = 0; kind < FILE_KINDS; kind++)
	{
		const TextFile *file = file_of(question, kind);

		if (!(kinds & FILE_BIT(kind)) || file_is_named(question, kind))
			continue;
		if (kind == FILE_PAST)
			put_file(question, table, kind, "sacct", span_of(""));
		else if (file)
			put_file(question, table, kind, file->name,
					 (Span){file->content.data, file->content.len});
	}
}

bool
store_site(Question *question, const char *cluster, const UserTable *jobs)
{
	const UserTable *table = user_table_beside(jobs, SITE_SUFFIX);
	TimestampTz time = question->now, kept;
	uint32 kinds = ~(FILE_BIT(FILE_WINDOW) | EVENT_FILES);

	input_time_known(question, &time);

	bool has_time = kept_time(table, &kept);

	if (has_time && time < kept)
		return false;
	if (table == NULL)
	{
		check_same_cluster(question, cluster);
		table = create_table(jobs);
	}
	drop_kinds(table, kinds);
	if (!has_time && jobs_reach(question, jobs).latest > time + LONGEST_ANSWER)
		kinds &= ~OF_MOMENT;
	put_files(question, table, kinds);
	return true;
}

/* The newest row says how the site was loaded, which jobs of a file or of the past do not change. */
void
store_windows(const Question *question, const UserTable *jobs, JobWindows windows)
{
	const UserTable *table = user_table_beside(jobs, SITE_SUFFIX);

	if (windows.count == 0)
		return;

	Span text = windows_text(windows);

	if (store_run(NULL, "UPDATE %s SET content = %s::pg_catalog.bytea WHERE kind" EQUALS "'window'",
				  table->sql, quote_literal_cstr(span_copy(text))) == 0)
		put_file(question, table, FILE_WINDOW, "window.txt", text);
}

/* Jobs that were over before the site's time only add to its past. Of its tree, the grants last. */
void
site_outdate(const UserTable *jobs, TimestampTz all_over)
{
	const UserTable *table = user_table_beside(jobs, SITE_SUFFIX);
	TimestampTz time;

	if (!kept_time(table, &time) || all_over <= time)
		return;
	store_run(NULL, "UPDATE %s SET kind = 'grants' WHERE kind" EQUALS "'shares'", table->sql);
	drop_kinds(table, OF_MOMENT);
}
