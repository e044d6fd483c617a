#include "answer/input/table_fields.h"

#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"

#include "read/csv/csv.h"
#include "read/job_roles.h"
#include "read/reader_sql.h"
#include "read/use_cells.h"
#include "resource/resources.h"

#define COUNT_ROLES (RESOURCE_ROLES | SHAPE_ROLES)
#define LENGTH_ROLES (ROLE_BIT(ROLE_RUNTIME) | ROLE_BIT(ROLE_ELAPSED))

/* What a column of that type is cast to, for a part of the record of that kind. */
static Oid
type_for(const JobTable *jobs, Oid type, ColumnKind kind)
{
	TYPCATEGORY category = TypeCategory(type);

	if (type == jobs->resource_types[0] || type == jobs->resource_types[1])
		return kind == KIND_RESOURCES ? type : TEXTOID;
	if (kind == KIND_JSON)
		return type == JSONBOID || type == JSONOID ? JSONBOID : TEXTOID;
	if (kind == KIND_COUNT && (type == INT2OID || type == INT4OID || type == INT8OID))
		return INT8OID;
	if (kind == KIND_TIME && category == TYPCATEGORY_DATETIME)
		return TIMESTAMPTZOID;
	if (kind == KIND_DURATION && category == TYPCATEGORY_TIMESPAN)
		return INTERVALOID;
	if (category == TYPCATEGORY_NUMERIC && kind != KIND_TEXT && kind != KIND_COUNT)
		return FLOAT8OID;
	return TEXTOID;
}

static Passage
passage_for(Oid type, ColumnKind kind)
{
	if (kind == KIND_RESOURCES)
		return AS_RESOURCE;
	if (kind == KIND_TEXT)
		return AS_TEXT;
	if (type == TEXTOID)
		return AS_CELL;
	if (kind == KIND_TIME)
		return type == FLOAT8OID ? AS_EPOCH : AS_TIME;
	if (kind == KIND_DURATION)
		return type == FLOAT8OID ? AS_SECONDS : AS_INTERVAL;
	if (kind == KIND_JSON)
		return AS_DETAILS;
	return kind == KIND_COUNT ? AS_COUNT : AS_AMOUNT;
}

Field
field_for(const JobTable *jobs, int position, Role role, JobColumn target)
{
	ColumnKind kind = job_columns[target].kind;
	Oid type = type_for(jobs, jobs->table->types.items[position], kind);

	return (Field){position,
				   role,
				   target,
				   passage_for(type, kind),
				   type,
				   job_columns[target].offset,
				   .has_epoch = jobs->is_loaded};
}

/* Whether it matters that a job never left the queue. Load has settled that. */
static bool
doubts_starts(const JobTable *jobs)
{
	return !jobs->is_loaded && jobs->question->needs.purpose != FOR_PRESENT &&
		   jobs->question->needs.purpose != FOR_PERIOD;
}

static bool
places_on_hosts(const JobTable *jobs)
{
	return reader_wants_all(jobs->reader) && asks_for(jobs->question, PLANNERS);
}

/* A time that the answer can do without must not fail it, as text might. An id is only for messages. */
static bool
is_worth_reading(const JobTable *jobs, const Field *field)
{
	Roles needed = csv_roles_read(jobs->reader);
	Oid own_type = jobs->table->types.items[field->position];

	if (field->passage == AS_RESOURCE)
		return jobs->reads_resources || (field->role == ROLE_ALLOCATION && doubts_starts(jobs));
	if (field->role == ROLE_JOB_ID && !reader_wants_all(jobs->reader) &&
		jobs->question->needs.purpose != FOR_WAITS)
		return TypeCategory(own_type) == TYPCATEGORY_STRING;
	if (field->role == ROLE_JOB_NAME)
		return reader_wants_all(jobs->reader);
	if (needed & ROLE_BIT(field->role))
		return true;
	return field->passage == AS_TIME || field->passage == AS_EPOCH || field->passage == AS_COUNT;
}

/* No cast to it may fail, since most answers can do without the column. */
static Oid
type_for_use(Oid type, Role role)
{
	if (type == NUMERICOID || (type == INTERVALOID && role == ROLE_USED_CPU))
		return type;
	if (type == INT2OID || type == INT4OID || type == INT8OID || type == FLOAT4OID ||
		type == FLOAT8OID)
		return FLOAT8OID;
	return TEXTOID;
}

static Field
use_field(const JobTable *jobs, Role role)
{
	int position = jobs->reader->table.columns[role];
	Field field = field_for(jobs, position, role, job_role_column(role));

	field.type = type_for_use(jobs->table->types.items[position], role);
	field.passage = field.type == TEXTOID ? AS_CELL : AS_USE;
	field.scale = use_scale(jobs->reader, role, csv_heading(&jobs->reader->table, role));
	return field;
}

/* A plan needs them, and they tell whether a job ran. Numbers under "nodes" are a count. */
static void
add_hosts(JobTable *jobs)
{
	int position = jobs->reader->table.columns[ROLE_JOB_HOSTS];
	bool is_count = span_is(csv_heading(&jobs->reader->table, ROLE_JOB_HOSTS), "nodes") &&
					TypeCategory(jobs->table->types.items[position]) == TYPCATEGORY_NUMERIC;

	if ((places_on_hosts(jobs) || doubts_starts(jobs)) && !is_count)
		*vector_push(jobs->fields) =
			(Field){position, ROLE_JOB_HOSTS, JOB_DETAILS, AS_HOSTS, TEXTOID};
}

static void
add_role(JobTable *jobs, Role role)
{
	if (role == ROLE_JOB_HOSTS)
		return add_hosts(jobs);

	bool is_count = (COUNT_ROLES & ROLE_BIT(role)) != 0;
	Field field = field_for(jobs, jobs->reader->table.columns[role], role,
							is_count ? JOB_ALLOCATION : job_role_column(role));
	bool is_length = (LENGTH_ROLES & ROLE_BIT(role)) != 0;

	/* An interval has its own unit, whatever its column's name says. */
	if (TypeCategory(jobs->table->types.items[field.position]) == TYPCATEGORY_TIMESPAN)
		jobs->reader->time_units[role] = 1;
	field.scale = jobs->reader->time_units[role];
	if (USE_ROLES & ROLE_BIT(role))
		field = use_field(jobs, role);
	if (is_length && !jobs->is_loaded && !(csv_roles_read(jobs->reader) & ROLE_BIT(role)))
		field.passage = AS_LENGTH;
	if (!is_length && !is_worth_reading(jobs, &field))
		return;
	jobs->has_cells |= field.passage == AS_CELL;
	jobs->has_local_times |=
		field.passage == AS_TIME && jobs->table->types.items[field.position] == TIMESTAMPOID;
	*vector_push(jobs->fields) = field;
}

/* One of load's that has no role. With another type than load gives it, it is the user's own. */
static void
add_record_column(JobTable *jobs, JobColumn target)
{
	int position = user_table_column(jobs->table, job_columns[target].name);

	if (position < 0)
		return;

	Field field = field_for(jobs, position, ROLES, target);

	if (field.passage != AS_CELL)
		*vector_push(jobs->fields) = field;
}

/* It is only looked at, for a caveat. */
static void
add_unread_gpus(JobTable *jobs)
{
	int position = csv_unread_gpus(jobs->reader);
	Field field = {position, ROLES, JOB_ALLOCATION, AS_RESOURCE, TEXTOID};

	for (int i = 0; i < jobs->fields.count; i++)
		if (jobs->fields.items[i].position == position)
			return;
	if (position != NO_COLUMN)
		*vector_push(jobs->fields) = field;
}

static void
add_reservation(JobTable *jobs)
{
	int position = user_table_column(jobs->table, "reservation");

	if (position >= 0)
		*vector_push(jobs->fields) = (Field){position, ROLES, JOB_DETAILS, AS_RESERVATION, TEXTOID};
}

static void
note_places(JobTable *jobs)
{
	jobs->details_field = jobs->reservation_field = jobs->hosts_field = NO_FIELD;
	for (int i = 0; i < jobs->fields.count; i++)
	{
		Passage passage = jobs->fields.items[i].passage;

		if (passage == AS_RESOURCE)
			*vector_push(jobs->resource_fields) = i;
		else if (passage == AS_DETAILS)
			jobs->details_field = i;
		else if (passage == AS_RESERVATION)
			jobs->reservation_field = i;
		else if (passage == AS_HOSTS && places_on_hosts(jobs))
			jobs->hosts_field = i;
	}
}

static void
open_headings(Reader *reader, void *roles)
{
	csv_open_jobs(reader);
	*(Roles *) roles = csv_close_jobs(reader);
}

JobTable *
job_table_open(Question *question, const UserTable *table)
{
	JobTable *jobs = palloc0(sizeof(JobTable));
	ReadOptions reading = question_reading(question, table->name, OPTIONS);

	*jobs = (JobTable){question, table, user_table_reader(table, &reading)};
	jobs->is_loaded = user_table_column(table, "raw_id") >= 0 &&
					  user_table_column(table, "tasks") >= 0 &&
					  user_table_column(table, "elapsed") >= 0;
	jobs->resource_types[0] = our_type(question, resources_type.name);
	jobs->resource_types[1] = our_type(question, resource_request_type.name);
	reader_run(jobs->reader, open_headings, &jobs->roles);
	jobs->reads_resources = csv_reads_resources(jobs->reader);

	for (Role role = 0; role < ROLES; role++)
		if (role_infos[role].subject == SUBJECT_JOBS && table_has(&jobs->reader->table, role))
			add_role(jobs, role);
	add_unread_gpus(jobs);
	if (jobs->is_loaded)
	{
		add_record_column(jobs, JOB_TASKS);
		add_record_column(jobs, JOB_DETAILS);
	}
	if (jobs->is_loaded && reader_wants_all(jobs->reader))
		add_record_column(jobs, JOB_PRIORITY);
	if (question->needs.reservations)
		add_reservation(jobs);
	note_places(jobs);

	jobs->of_requests = scratch_context();
	initStringInfo(&jobs->key);
	return jobs;
}

void
job_table_tell(const JobTable *jobs)
{
	warn_of_notes(jobs->reader);
}

bool
job_table_counts_gpus(const JobTable *jobs)
{
	return jobs->reader->found.counts_gpus;
}

bool
job_table_is_loaded(const JobTable *jobs)
{
	return jobs->is_loaded;
}

const char *
job_table_gap_in_words(const JobTable *jobs, CountGap gap)
{
	static const Role roles[GAPS] = {ROLE_AMOUNT, ROLE_JOB_MEMORY, ROLE_JOB_GPUS, ROLE_JOB_GPUS};
	int position = jobs->reader->table.columns[roles[gap]];

	if (position == NO_COLUMN)
		return NULL;
	return psprintf("with %sNULL for %s, which counts as none",
					gap == GAP_TYPED_GPUS ? "a type of GPU but " : "",
					jobs->table->columns.items[position]);
}

const char *
column_sql(const JobTable *jobs, const Field *field)
{
	const char *name = quote_identifier(jobs->table->columns.items[field->position]);

	if (field->is_null)
		return "NULL";

	/* Money has no cast to float8. */
	if (jobs->table->types.items[field->position] == MONEYOID && field->type == FLOAT8OID)
		return psprintf("%s::pg_catalog.numeric", name);
	return name;
}

const char *
job_table_field_sql(const JobTable *jobs, int number)
{
	return column_sql(jobs, &jobs->fields.items[number]);
}

Roles
job_table_roles(const JobTable *jobs)
{
	return jobs->roles;
}

const char *
job_table_columns(const JobTable *jobs)
{
	StringInfoData list;

	initStringInfo(&list);
	for (const Field *field = jobs->fields.items; field < jobs->fields.items + jobs->fields.count;
		 field++)
		appendStringInfo(&list, "%s%s::%s", list.len > 0 ? ", " : "", column_sql(jobs, field),
						 format_type_be_qualified(field->type));
	return list.data;
}

int
job_table_width(const JobTable *jobs)
{
	return jobs->fields.count;
}

Oid
job_table_field(const JobTable *jobs, int number, int *position)
{
	*position = jobs->fields.items[number].position;
	return jobs->fields.items[number].type;
}
