#include "answer/input/node_events.h"

#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "commands/comment.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "answer/input/nodes.h"
#include "answer/input/site_files.h"
#include "answer/input/windows.h"
#include "common/encoding_sql.h"
#include "read/hostlist.h"

/* Each costs memory for every share. Beyond them, use is taken to be even within a bucket. */
#define MOST_CUTS 200

/* How the comment of the view that slurmdbd.sql makes begins. */
#define SLURMDBD_MARK "From slurmdbd: "

enum
{
	KIND,
	NAME,
	NODES,
	RESOURCES,
	SHARES,
	VALID_FROM,
	VALID_TO,
	UNUSED,
	ID,
};

const char *const event_columns[] = {"kind",	   "name",	   "nodes",	 "resources", "shares",
									 "valid_from", "valid_to", "unused", "id"};

const char *const event_kind_names[] = {"cluster",	   "down",	  "off", "maintenance",
										"reservation", "unclear", NULL};

static const char *
text_or_null(Span text)
{
	return text.length > 0 ? span_copy(text) : NULL;
}

static int
compare_events(const void *left, const void *right, void *unused)
{
	const NodeEvent *a = left, *b = right;

	if (a->during.start != b->during.start)
		return three_way(a->during.start, b->during.start);
	return three_way(a->during.end, b->during.end);
}

static const NodeEvents *
in_order(NodeEvents *events)
{
	if (events->list.count > 1)
		qsort_interruptible(events->list.items, events->list.count, sizeof(NodeEvent),
							compare_events, NULL);
	return events;
}

#define LISTING_READER(name, type, read)                                                           \
	static void name(Reader *reader, void *call)                                                   \
	{                                                                                              \
		reader->lines = (Lines){((FileCall *) call)->content};                                     \
		*(type *) ((FileCall *) call)->result = read(reader);                                      \
	}                                                                                              \
	extern int no_such_variable

LISTING_READER(read_events, EventRecords, sacctmgr_events);
LISTING_READER(read_reservations, EventRecords, sacctmgr_reservations);
LISTING_READER(read_ids, NameTable, sacctmgr_association_ids);

/* One that has been deleted since is no longer listed. */
static Strings
shares_of(const NameTable *ids, Span list)
{
	VECTOR(const char *) shares = {0};

	while (list.data && ids->context)
	{
		const NameEntry *entry = name_table_find(ids, span_split(&list, ','));

		CHECK_FOR_INTERRUPTS();
		if (entry)
			*vector_push(shares) = span_copy(utf8_to_server(*(Span *) name_payload(ids, entry)));
	}
	return (Strings){shares.items, shares.count};
}

/* Slurm adds up what is unused at each full hour. */
static double
unused_part(const EventRecord *record, TimestampTz now)
{
	Period summed = {record->during.start, Min(record->during.end, now - now % USECS_PER_HOUR)};

	if (summed.start >= summed.end || isnan(record->unused))
		return NAN;
	return Min(Max(record->unused / seconds_between(summed.start, summed.end), 0), 1);
}

static void
add_listed(NodeEvents *events, Question *question, const EventRecords *records, JobInputs jobs)
{
	TimestampTz since = window_known(question, ALL_TIME).start, now = question->now;
	NameTable ids = {0};

	input_time_known(question, &now);
	for (const EventRecord *record = records->items; record < records->items + records->count;
		 record++)
	{
		Period during = {Max(record->during.start, since), record->during.end};

		CHECK_FOR_INTERRUPTS();
		if (during.start >= during.end)
			continue;

		NodeEvent event = {record->kind,
						   text_or_null(utf8_to_server(record->name)),
						   text_or_null(utf8_to_server(record->nodes)),
						   resources_or_null(utf8_to_server(record->resources)),
						   .during = during,
						   .unused = NAN,
						   .id = text_or_null(record->id)};

		if (record->kind == EVENT_RESERVATION)
		{
			if (ids.context == NULL)
				site_file_read(question, FILE_ASSOC, read_ids, &ids);
			event.shares = shares_of(&ids, record->associations);
			if (!inputs_name_reservations(jobs))
				event.unused = unused_part(record, now);
		}
		*vector_push(events->list) = event;
	}
}

const NodeEvents *
events_of_site(Question *question, JobInputs jobs)
{
	const TextFile *file = file_of(question, FILE_EVENTS);
	EventRecords records = {0}, reservations = {0};

	/* Slurm lists at least the cluster, if it knows of the time at all. */
	site_file_read(question, FILE_EVENTS, read_events, &records);
	if (records.count == 0)
		return NULL;

	NodeEvents *events = palloc0(sizeof(NodeEvents));

	events->source = file->name;
	site_file_read(question, FILE_RESERVATIONS, read_reservations, &reservations);
	add_listed(events, question, &records, jobs);
	add_listed(events, question, &reservations, jobs);
	if (file_of(question, FILE_RESERVATIONS) == NULL)
		*vector_push(events->list) =
			(NodeEvent){EVENT_UNCLEAR, .during = {DT_NOBEGIN, DT_NOEND}, .unused = NAN};
	return in_order(events);
}

static Span
cell_span(const TupleTableSlot *row, int column)
{
	return span_of(slot_text(row, column));
}

static TimestampTz
cell_time_or(const TupleTableSlot *row, int column, TimestampTz none)
{
	return row->tts_isnull[column] ? none : DatumGetTimestampTz(row->tts_values[column]);
}

static Strings
cell_names(const TupleTableSlot *row, int column)
{
	VECTOR(const char *) names = {0};
	Datum *items;
	bool *nulls;
	int count = 0;

	if (!row->tts_isnull[column])
		deconstruct_array(DatumGetArrayTypeP(row->tts_values[column]), TEXTOID, -1, false,
						  TYPALIGN_INT, &items, &nulls, &count);
	for (int i = 0; i < count; i++)
		if (!nulls[i])
			*vector_push(names) = TextDatumGetCString(items[i]);
	return (Strings){names.items, names.count};
}

/* A name or some resources may stand for them. An outage of none is the controller's. */
static bool
lacks_nodes(const NodeEvent *event)
{
	if (event->nodes || event->kind == EVENT_DOWN || event->kind == EVENT_UNCLEAR)
		return false;
	return event->kind == EVENT_OFF ? event->name == NULL : event->resources == NULL;
}

static NodeEvent
event_of_row(const TupleTableSlot *row)
{
	const char *kind = text_or_null(cell_span(row, KIND));
	NodeEvent event = {
		choose("kind", kind ? kind : "", event_kind_names),
		text_or_null(cell_span(row, NAME)),
		text_or_null(cell_span(row, NODES)),
		resources_or_null(cell_span(row, RESOURCES)),
		cell_names(row, SHARES),
		{cell_time_or(row, VALID_FROM, DT_NOBEGIN), cell_time_or(row, VALID_TO, DT_NOEND)},
		row->tts_isnull[UNUSED] ? NAN : DatumGetFloat8(row->tts_values[UNUSED]),
		text_or_null(cell_span(row, ID))};

	if (event.unused < 0 || event.unused > 1)
		refuse("unused is %s, but it is a part from 0 to 1", float_text(event.unused));
	if (event.during.start > event.during.end)
		refuse("valid_to is before valid_from, which is %s",
			   timestamptz_to_str(event.during.start));
	if (lacks_nodes(&event))
		refuse("a row \"%s\" names no nodes", event_kind_names[event.kind]);
	return event;
}

typedef struct EventTable
{
	NodeEvents events;
	const char *cells[EVENT_COLUMNS]; /* as SQL; NULL for one that is not there */
	const char *unread;				  /* a column that has no role, or NULL */
} EventTable;

static NodeEvent
checked_event(const EventTable *table, const TupleTableSlot *row)
{
	NodeEvent event = event_of_row(row);

	if (event_is_stop(&event) && table->unread && table->cells[NODES] == NULL)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("a row \"down\" names no node, and the column \"%s\" is not read",
				   table->unread),
			errhint(
				"Put the nodes in a column \"nodes\". Leave that empty for an outage of the whole cluster."));
	return event;
}

static void
keep_row(TupleTableSlot *row, void *state)
{
	EventTable *table = state;
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(table));
	NodeEvent event;

	SPEAKING_OF(table->events.source, event = checked_event(table, row));
	if (event.during.start < event.during.end)
		*vector_push(table->events.list) = event;
	MemoryContextSwitchTo(caller);
}

/* The nodes may be under any name that a table of nodes has for them. EVENT_COLUMNS if it is not read. */
static int
column_headed(Span heading, const RoleChoices *choices)
{
	static const RoleChoices none = {0};

	for (int i = 0; i < EVENT_COLUMNS; i++)
		if (headings_match(heading, span_of(event_columns[i])))
			return i;
	if (role_find(ROLE_NODE, &heading, 1, &none) >= 0 ||
		role_find(ROLE_NODE, &heading, 1, choices) >= 0)
		return NODES;
	return EVENT_COLUMNS;
}

/* Of several for one thing, a row's first that is filled serves. */
static void
find_columns(Question *question, const UserTable *source, EventTable *table)
{
	static const char *const types[] = {"text",		   "text",		  "text",	"text", "text[]",
										"timestamptz", "timestamptz", "float8", "text"};
	RoleChoices choices = question_reading(question, NULL, OPTIONS).roles;

	for (int i = 0; i < source->columns.count; i++)
	{
		const char *name = source->columns.items[i], *cell = quote_identifier(name);
		int column = column_headed(utf8_from_server(span_of(name)), &choices);

		if (column == EVENT_COLUMNS)
		{
			if (table->unread == NULL && !heading_is_for_remarks(span_of(name)))
				table->unread = name;
			continue;
		}
		if (column == NODES && type_is_array(source->types.items[i]))
			cell = psprintf("pg_catalog.array_to_string(%s, ',')", cell);
		cell = psprintf("%s::pg_catalog.%s", cell, types[column]);
		table->cells[column] =
			table->cells[column] ? psprintf("coalesce(%s, %s)", table->cells[column], cell) : cell;
	}
}

/* A table that is written by hand may lack all but the kind and the times. */
static const char *
select_list(const EventTable *table)
{
	StringInfoData list;

	initStringInfo(&list);
	for (int i = 0; i < EVENT_COLUMNS; i++)
	{
		if (table->cells[i] == NULL && (i == KIND || i == VALID_FROM || i == VALID_TO))
			refuse("%s has no column \"%s\"", table->events.source, event_columns[i]);
		appendStringInfo(&list, "%s%s AS %s", i > 0 ? ", " : "",
						 table->cells[i] ? table->cells[i] : "NULL", event_columns[i]);
	}
	return list.data;
}

bool
events_table_is_slurms(const UserTable *table)
{
	Span comment = span_of(GetComment(table->oid, RelationRelationId, 0));

	return is_kept_by_load(table->oid) || span_skip(&comment, SLURMDBD_MARK);
}

/* The cluster's size before and after the period tells of a period that has none. */
const NodeEvents *
events_of_table(Question *question, Period period)
{
	const UserTable *source = user_table_after(question, OPTION_NODES_TABLE, EVENTS_SUFFIX);

	if (source == NULL ||
		!may_read_or_tell(question, source,
						  asks_for(question, PLANNERS | FIT) ? "the nodes' outages and reservations"
															 : "the nodes' past"))
		return NULL;

	EventTable *table = palloc0(sizeof(EventTable));

	table->events.source = source->name;
	find_columns(question, source, table);
	user_table_query(source,
					 psprintf("SELECT * FROM (SELECT %s FROM %s) e WHERE kind" EQUALS
							  "'cluster' OR valid_to OPERATOR(pg_catalog.<) valid_from OR %s",
							  select_list(table), source->sql, valid_within(period)),
					 keep_row, table);
	return in_order(&table->events);
}

Strings
event_hosts(const NodeEvents *events, const NodeEvent *event)
{
	bool is_outage = event->kind == EVENT_DOWN || event->kind == EVENT_OFF;
	const char *list = event->nodes || !is_outage ? event->nodes : event->name;
	Strings hosts;

	if (!hostlist_try_expand(span_of(list ? list : ""), &hosts))
		refuse("%s: %s is no list of nodes", events->source, quoted(span_of(list)));
	return hosts;
}

/* That is before the first registration, and while the controller is down. */
void
events_cut(const NodeEvents *events, Buckets *buckets)
{
	VECTOR(TimestampTz) cuts = {0};
	bool is_first = true;

	for (int i = 0; events && i < events->list.count && cuts.count < MOST_CUTS; i++)
	{
		const NodeEvent *event = &events->list.items[i];
		bool is_stop = event_is_stop(event);

		if (period_is_empty(period_overlap(event->during, buckets->period)) &&
			event->kind != EVENT_CLUSTER)
			continue;
		if (is_stop || (event->kind == EVENT_CLUSTER && is_first))
			*vector_push(cuts) = event->during.start;
		if (is_stop)
			*vector_push(cuts) = event->during.end;
		is_first &= event->kind != EVENT_CLUSTER;
	}
	if (cuts.count == 0)
		return;
	sort_times(cuts.items, cuts.count);
	buckets_cut(buckets, cuts.items, cuts.count);
}
