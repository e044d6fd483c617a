#include "read/slurm/events.h"

#include "read/slurm/association_list.h"
#include "read/slurm/sacct.h"
#include "resource/resources.h"

/* Of a node's state as a number, as slurm.h has them. */
#define STATE_BASE 0xf
#define STATE_FUTURE 6
#define STATE_POWERED_DOWN (1 << 12)

enum
{
	CLUSTER,
	NAME,
	NODES,
	START,
	END,
	TRES,
	STATE,
	STATE_RAW,
	REASON,
	FLAGS,
	ASSOCIATIONS,
	UNUSED,
	ID,
	ACCOUNT,
	USER,
	PARTITION,
};

static const Heading event_headings[] = {{"Cluster", CLUSTER},
										 {"NodeName", NAME},
										 {"Cluster Nodes", NODES},
										 {"ClusterNodes", NODES},
										 {"TimeStart", START},
										 {"TimeEnd", END},
										 {"TRES", TRES},
										 {"State", STATE},
										 {"StateRaw", STATE_RAW},
										 {"Reason", REASON},
										 {NULL}};

static const Heading reservation_headings[] = {{"Cluster", CLUSTER},
											   {"Name", NAME},
											   {"NodeName", NODES},
											   {"TimeStart", START},
											   {"TimeEnd", END},
											   {"TRES", TRES},
											   {"Flags", FLAGS},
											   {"Assocs", ASSOCIATIONS},
											   {"UnusedWall", UNUSED},
											   {"ID", ID},
											   {NULL}};

static const Heading association_headings[] = {
	{"ID", ID}, {"Account", ACCOUNT}, {"User", USER}, {"Partition", PARTITION}, {NULL}};

static void
require_column(const Table *table, const Heading *headings, int role, const char *command)
{
	while (headings->role != role)
		headings++;
	if (!table_has(table, role))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("there is no column %s", headings->name),
				errhint("Add it to the format of %s.", command));
}

static bool
open_table(Reader *reader, const Heading *headings, const char *command)
{
	reader->format = format_named("sacct");
	reader_check_bytes(reader);
	return table_open(&reader->table, &reader->lines, headings, (Strings){0}, command);
}

/* An administrator's reason may have delimiters and line ends in it. */
static bool
open_listing(Reader *reader, const Heading *headings, const char *command)
{
	Table *table = &reader->table;

	if (!open_table(reader, headings, command))
		return false;
	require_column(table, headings, NAME, command);
	require_column(table, headings, START, command);
	require_column(table, headings, END, command);
	if (table_has(table, REASON))
	{
		table->shapes = new_array(FieldShape, table->names.count);
		table->shapes[table->columns[START]] = table->shapes[table->columns[END]] = SHAPE_TIME;
		table->free_text = table->columns[REASON];
		table->shapes[table->free_text] = SHAPE_TEXT;
	}
	return true;
}

static Span
told_field(const Table *table, int role)
{
	Span field = table_field(table, role);

	return field.length > 0 ? field : (Span){0};
}

static EventRecord
read_row(Reader *reader, Span *cluster)
{
	const Table *table = &reader->table;
	EventRecord event = {.name = told_field(table, NAME),
						 .nodes = told_field(table, NODES),
						 .resources = told_field(table, TRES),
						 .during = {sacct_time(reader, START), sacct_time(reader, END)},
						 .unused = NAN};

	CHECK_FOR_INTERRUPTS();
	if (event.during.start == NO_TIME)
		table_refuse(table, START, "a time");
	if (cluster->data && !span_equal(*cluster, table_field(table, CLUSTER)))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("it lists the clusters %s and %s", quoted(*cluster),
					   quoted(table_field(table, CLUSTER))),
				errhint("Give sacctmgr one, with cluster=NAME."));
	*cluster = table_field(table, CLUSTER);
	resources_parse(event.resources, &resources_type);
	return event;
}

/* The cluster's own rows have no state in words. */
static NodeEventKind
kind_of_event(const Table *table, bool is_of_node)
{
	Span words = table_field(table, STATE);
	int64 state;

	if (table_has(table, STATE_RAW) && !span_to_integer(table_field(table, STATE_RAW), &state))
		table_refuse(table, STATE_RAW, "a number");
	if (!table_has(table, STATE_RAW))
	{
		state = span_is(table_field(table, REASON), "slurmctld disconnect");
		if (span_contains(words, "~") || span_skip(&words, "FUT") || span_skip(&words, "POW"))
			state = STATE_POWERED_DOWN;
	}
	if (!is_of_node)
		return state == 0 ? EVENT_CLUSTER : EVENT_DOWN;
	if ((state & STATE_BASE) == STATE_FUTURE || (state & STATE_POWERED_DOWN))
		return EVENT_OFF;
	return EVENT_DOWN;
}

EventRecords
sacctmgr_events(Reader *reader)
{
	EventRecords events = {0};
	Span cluster = {0};

	if (!open_listing(reader, event_headings, "sacctmgr -P show event"))
		return events;
	while (table_next(&reader->table))
	{
		EventRecord event = read_row(reader, &cluster);

		event.kind = kind_of_event(&reader->table, event.name.data != NULL);
		if (event.kind != EVENT_CLUSTER)
			event.nodes = (Span){0};
		*vector_push(events) = event;
	}
	return events;
}

static bool
has_flag(const Table *table, const char *flag)
{
	for (Span rest = table_field(table, FLAGS); rest.data;)
		if (span_is(span_split(&rest, ','), flag))
			return true;
	return false;
}

EventRecords
sacctmgr_reservations(Reader *reader)
{
	const Table *table = &reader->table;
	EventRecords events = {0};
	Span cluster = {0};

	if (!open_listing(reader, reservation_headings, "sacctmgr -P show reservation"))
		return events;
	while (table_next(&reader->table))
	{
		EventRecord event = read_row(reader, &cluster);
		Span unused = table_field(table, UNUSED);

		if (unused.length > 0 && !span_to_float(unused, &event.unused))
			table_refuse(table, UNUSED, "a number of seconds");
		event.id = told_field(table, ID);
		event.associations = told_field(table, ASSOCIATIONS);
		event.kind = EVENT_RESERVATION;
		if (!table_has(table, FLAGS) || !table_has(table, NODES) || !table_has(table, ASSOCIATIONS))
			event.kind = EVENT_UNCLEAR;
		else if (has_flag(table, "MAINT"))
			event.kind = EVENT_MAINTENANCE;
		else if (has_flag(table, "IGNORE_JOBS"))
			continue;
		*vector_push(events) = event;
	}
	return events;
}

NameTable
sacctmgr_association_ids(Reader *reader)
{
	Table *table = &reader->table;
	NameTable ids;

	name_table_init(&ids, sizeof(Span));
	if (!open_table(reader, association_headings, "sacctmgr -P show assoc"))
		return ids;
	while (table_next(table))
	{
		CHECK_FOR_INTERRUPTS();
		*(Span *) name_payload(&ids, name_table_enter(&ids, table_field(table, ID))) =
			association_name(table_field(table, ACCOUNT), table_field(table, USER),
							 table_field(table, PARTITION));
	}
	return ids;
}
