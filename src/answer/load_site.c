/* Keeping a site's files, which loaded_site.h gives to the answers. */
#include "answer/load.h"

#include "catalog/pg_type.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "answer/asked.h"
#include "answer/input/loaded_site.h"

#define COLUMNS                                                                                           \
	"kind pg_catalog.text PRIMARY KEY, name pg_catalog.text NOT NULL, content pg_catalog.bytea NOT NULL," \
	" caveats pg_catalog.text, is_snapshot pg_catalog.bool NOT NULL, zone pg_catalog.text NOT NULL,"      \
	" loaded pg_catalog.timestamptz NOT NULL, CONSTRAINT " LOAD_MARK " CHECK (kind IS NOT NULL)"

/* These are true of one moment. The others are settings, which last. */
#define OF_MOMENT                                                                                  \
	(FILE_BIT(FILE_TIME) | FILE_BIT(FILE_SHARES) | FILE_BIT(FILE_USAGE) | FILE_BIT(FILE_PAST) |    \
	 FILE_BIT(FILE_QUEUE) | FILE_BIT(FILE_LICENCES) | FILE_BIT(FILE_WINDOW))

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
kept_times(const UserTable *table, FileKind kind, TimestampTz *times, int count)
{
	TextFile file = table ? loaded_site_file(table, kind) : (TextFile){0};

	if (file.name)
		times_of_file(&file, times, count);
	return file.name != NULL;
}

bool
site_covered(const UserTable *jobs, Period *covered)
{
	TimestampTz ends[2] = {0};
	bool is_known = kept_times(user_table_beside(jobs, SITE_SUFFIX), FILE_WINDOW, ends, 2);

	*covered = (Period){ends[0], ends[1]};
	return is_known;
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

/* Of which time the table will have all jobs. It is not known if that has a gap, or if it has earlier ones from elsewhere. */
static bool
join_windows(const Question *question, const UserTable *jobs, Period wanted, Period *window)
{
	Period kept;

	if (!window_known(question, window))
		return false;
	*window = (Period){Max(window->start, wanted.start), Min(window->end, wanted.end)};
	if (window->start > window->end)
		return site_covered(jobs, window);
	if (!site_covered(jobs, &kept))
		return store_run(
				   NULL,
				   "SELECT FROM %s WHERE coalesce(ended, 'infinity') OPERATOR(pg_catalog.<) %s LIMIT 1",
				   jobs->sql, time_literal(window->start)) == 0;

	bool meet = window->start <= kept.end && kept.start <= window->end;

	*window = (Period){Min(window->start, kept.start), Max(window->end, kept.end)};
	return meet;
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
store_site(Question *question, const char *cluster, const UserTable *jobs, Period wanted)
{
	const UserTable *table = user_table_beside(jobs, SITE_SUFFIX);
	TimestampTz time = question->now, kept;
	Period window;

	file_times(question, FILE_TIME, &time, 1);

	bool has_time = kept_times(table, FILE_TIME, &kept, 1), is_latest = !has_time || time >= kept;
	bool has_window = join_windows(question, jobs, wanted, &window);
	uint32 replaced = is_latest ? PG_UINT32_MAX : FILE_BIT(FILE_WINDOW);
	uint32 kinds = replaced;

	if (!has_time && jobs_reach(question, jobs).latest > time + LONGEST_ANSWER)
		kinds &= ~OF_MOMENT;
	if (table == NULL)
	{
		check_same_cluster(question, cluster);
		table = create_table(jobs);
	}
	drop_kinds(table, replaced);
	put_files(question, table, kinds & ~(FILE_BIT(FILE_WINDOW) | EVENT_FILES));
	if (has_window && (kinds & FILE_BIT(FILE_WINDOW)))
		put_file(question, table, FILE_WINDOW, "window.txt",
				 span_of(psprintf(INT64_FORMAT " " INT64_FORMAT "\n",
								  (int64) timestamptz_to_time_t(window.start),
								  (int64) timestamptz_to_time_t(window.end))));
	return is_latest;
}

/* Jobs that were over before the site's time only add to its past. Of its tree, the grants last. */
void
site_outdate(const UserTable *jobs, TimestampTz all_over)
{
	const UserTable *table = user_table_beside(jobs, SITE_SUFFIX);
	TimestampTz time;

	if (!kept_times(table, FILE_TIME, &time, 1))
		return;
	if (all_over > time)
		store_run(NULL, "UPDATE %s SET kind = 'grants' WHERE kind" EQUALS "'shares'", table->sql);
	drop_kinds(table, all_over > time ? OF_MOMENT : FILE_BIT(FILE_WINDOW));
}
