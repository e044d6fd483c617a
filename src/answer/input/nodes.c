#include "answer/input/nodes.h"

#include "utils/acl.h"

#include "answer/input/gpu_types.h"
#include "answer/input/counted.h"
#include "common/encoding_sql.h"
#include "read/csv/csv.h"

static bool
counts_memory(const Question *question)
{
	const Counting *counting = counting_new(resources_asked_for(question));

	return counting_find(counting, "memory") || counting_find(counting, "billing");
}

/* A node's memory matters to a report that counts it. Where jobs are placed, notes_tell knows whether any asks for some. */
static void
drop_needless_notes(Reader *reader)
{
	const Question *question = reader->options.listener;
	bool is_counted = asks_for(question, REPORTS) && counts_memory(question);

	if (!is_counted)
		reader->found.notes[NOTE_NODE_WITHOUT_MEMORY].count = 0;
	if (!is_counted && asks_for(question, REPORTS | BUDGET | INVOICE))
		reader->found.notes[NOTE_LITTLE_MEMORY].count = 0;
}

static void
read_nodes(Reader *reader, void *state)
{
	FileCall *call = state;

	*(NodeRecords *) call->result =
		reader->table_rows ? csv_read_nodes(reader) : reader_nodes(reader, call->content);
	drop_needless_notes(reader);
}

/* A table of that name may be about something else. */
static bool
has_machines(Question *question, const UserTable *table)
{
	RoleChoices choices = question_reading(question, NULL, OPTIONS).roles;

	for (int i = 0; i < table->columns.count; i++)
	{
		Span heading = span_of(table->columns.items[i]);

		if (role_find(ROLE_CPUS, &heading, 1, &choices) >= 0 ||
			role_find(ROLE_RESOURCES, &heading, 1, &choices) >= 0)
			return true;
	}
	return false;
}

static const UserTable *
usual_table(Question *question)
{
	const UserTable *table = user_table_find(question, OPTION_NODES_TABLE);

	return table && has_machines(question, table) ? table : NULL;
}

static const UserTable *
find_table(Question *question, NodesNeed need)
{
	if (option_given(question, OPTION_NODES_TABLE) ||
		(need == NODES_REQUIRED && !site_is_given(question)))
		return user_table_require(question, OPTION_NODES_TABLE);
	return need == NODES_IF_THERE && !site_is_given(question) ? usual_table(question) : NULL;
}

/* A later load or the user may have changed it, so it comes before the site's own file. */
static const UserTable *
table_of_loaded_site(Question *question)
{
	if (question->files->site == NULL || !(question->needs.site_files & FILE_BIT(FILE_NODES)) ||
		option_given(question, OPTION_NODES) || option_given(question, OPTION_NODES_TABLE))
		return NULL;
	return usual_table(question);
}

/* As Slurm lists them, whatever updates have done to a table's order. */
static int
compare_machines(const void *a, const void *b)
{
	return natural_compare(((const Machine *) a)->name, ((const Machine *) b)->name);
}

const Resources *
resources_or_null(Span text)
{
	if (text.length == 0)
		return NULL;

	Resources *value = palloc(sizeof(Resources));

	*value = gpu_types_folded(resources_parse(span_of(span_copy(text)), &resources_type));
	return value;
}

static TimestampTz
member_time_or(const JsonNode *details, const char *key, TimestampTz none)
{
	const JsonNode *time = json_given(details) ? json_given_member(details, key) : NULL;

	return time ? json_time(time) : none;
}

static void
read_details(Machine *machine)
{
	const JsonNode *details = machine->details.length > 0
								  ? json_parse_argument(span_copy(machine->details), "details")
								  : NULL;
	const JsonNode *accepts =
		json_given(details) ? json_given_member(details, "accepts_jobs") : NULL;

	machine->service = node_service(span_of(machine->state));
	if (accepts)
		machine->service = json_boolean(accepts) ? IN_SERVICE : OUT_OF_SERVICE;
	machine->valid = (Period){member_time_or(details, "valid_from", DT_NOBEGIN),
							  member_time_or(details, "valid_to", DT_NOEND)};
	machine->down_since = member_time_or(details, "since", machine->valid.start);
}

static Machine
machine_of(const NodeRecord *record)
{
	const char **partitions = new_array(const char *, record->partitions.count);

	for (int i = 0; i < record->partitions.count; i++)
		partitions[i] = span_copy(utf8_to_server(span_of(record->partitions.items[i])));

	Machine machine = {span_copy(utf8_to_server(record->name)),
					   record->state.length > 0 ? span_copy(utf8_to_server(record->state)) : NULL,
					   {partitions, record->partitions.count},
					   resources_or_null(utf8_to_server(record->total)),
					   resources_or_null(utf8_to_server(record->available)),
					   utf8_to_server(record->details)};

	read_details(&machine);
	return machine;
}

/* Slurm may hide its nodes, and still give all else. */
static void
check_empty(Question *question, const char *source, NodesNeed need)
{
	if (need == NODES_REQUIRED || option_given(question, OPTION_NODES) ||
		(option_given(question, OPTION_NODES_TABLE) && !asks_for(question, LOAD)))
		refuse("%s: no node was found", source);
	if (site_is_given(question))
		caveat(question, "%s: no node was found", source);
}

static int
compare_rows(const void *left, const void *right, void *unused)
{
	const Machine *a = *(const Machine *const *) left, *b = *(const Machine *const *) right;
	int order = strcmp(a->name, b->name);

	return order != 0 ? order : three_way(a->valid.start, b->valid.start);
}

/* A row that has begun, with its own end. */
typedef struct OpenRow
{
	Machine *row;
	TimestampTz end;
} OpenRow;

typedef struct RowCutter
{
	VECTOR(OpenRow) open;	 /* of one node; the last holds */
	VECTOR(Machine) resumed; /* the later parts of rows that were interrupted */
} RowCutter;

/* Give out the time from the start of the last row to `limit`. */
static void
cut_rows(RowCutter *cutter, TimestampTz limit)
{
	Machine *last = cutter->open.items[cutter->open.count - 1].row;
	TimestampTz reached = last->valid.end = Min(last->valid.end, limit);

	for (; cutter->open.count > 0; cutter->open.count--)
	{
		const OpenRow *open = &cutter->open.items[cutter->open.count - 1];
		Machine part = *open->row;

		part.valid = (Period){reached, Min(open->end, limit)};
		part.down_since = Max(part.down_since, reached);
		if (!period_is_empty(part.valid))
			*vector_push(cutter->resumed) = part;
		reached = Max(reached, part.valid.end);
		if (open->end > limit)
			return;
	}
}

/* At any time, a node's row that began last holds. So one with an end only interrupts an earlier one. */
static void
end_rows(Machines *machines)
{
	int count = machines->dated.count;
	Machine **rows = new_array(Machine *, count);
	RowCutter cutter = {0};

	for (int i = 0; i < count; i++)
		rows[i] = &machines->dated.items[i];
	qsort_interruptible(rows, count, sizeof(Machine *), compare_rows, NULL);
	for (int i = 0; i < count; i++)
	{
		bool has_next = i + 1 < count && strcmp(rows[i]->name, rows[i + 1]->name) == 0;

		CHECK_FOR_INTERRUPTS();
		*vector_push(cutter.open) = (OpenRow){rows[i], rows[i]->valid.end};
		cut_rows(&cutter, has_next ? rows[i + 1]->valid.start : DT_NOEND);
	}
	for (int i = 0; i < cutter.resumed.count; i++)
		*vector_push(machines->dated) = cutter.resumed.items[i];
}

static bool
is_valid_at(const Machine *row, TimestampTz time)
{
	return row->valid.start <= time && time < row->valid.end;
}

/* Such a row only ends the node's earlier one. */
static void
drop_retired(Machines *machines)
{
	int kept = 0;

	for (int i = 0; i < machines->dated.count; i++)
		if (!node_is_retired(span_of(machines->dated.items[i].state)))
			machines->dated.items[kept++] = machines->dated.items[i];
	machines->dated.count = kept;
}

static Machines *
machines_of(const Question *question, const char *source, NodeRecords records)
{
	Machines *machines = palloc0(sizeof(Machines));

	machines->source = source;
	machines->states_from = DT_NOBEGIN;
	for (int i = 0; i < records.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		SPEAKING_OF(source, *vector_push(machines->dated) = machine_of(records.items[i]));
		machines->has_dates |= machine_is_dated(&machines->dated.items[i]);
	}
	if (machines->has_dates)
		end_rows(machines);
	if (!asks_for(question, LOAD))
		drop_retired(machines);
	for (const Machine *row = machines->dated.items;
		 row < machines->dated.items + machines->dated.count; row++)
		if (is_valid_at(row, question->now))
			*vector_push(machines->list) = *row;
	return machines;
}

/* Only the jobs of a table or a CSV file have columns of cpus, GPUs and memory that the user can name. */
static bool
jobs_may_be_own(const Question *question)
{
	if (question->files->pile == NULL)
		return !asks_for(question, LOAD);

	JobInputs inputs = pile_inputs(question->files->pile);

	for (int i = 0; i < inputs.count; i++)
		if (inputs.items[i].format && inputs.items[i].format->is_users_own)
			return true;
	return false;
}

/* A column that was named must be among the nodes', unless it may be the jobs'. */
static ReadOptions
nodes_reading(Question *question, const char *name)
{
	ReadOptions reading = question_reading(question, name, OPTIONS);

	if (!jobs_may_be_own(question))
		reading.roles.unmet = NULL;
	return reading;
}

const Machines *
machines_of_file(Question *question, const TextFile *file)
{
	ReadOptions reading = nodes_reading(question, file->name);
	NodeRecords records;

	file_read(file, &reading, read_nodes, &records);
	return machines_of(question, file->name, records);
}

static Machines *
machines_of_table(Question *question, const UserTable *table)
{
	ReadOptions reading = nodes_reading(question, table->name);
	NodeRecords records;

	user_table_read(table, NULL, &reading, read_nodes, &records);

	Machines *machines = machines_of(question, table->name, records);

	if (question->files->site && machines->list.count > 0)
		qsort(machines->list.items, machines->list.count, sizeof(Machine), compare_machines);
	return machines;
}

static void
keep_time(TupleTableSlot *row, void *time)
{
	if (!row->tts_isnull[0])
		*(TimestampTz *) time = DatumGetTimestampTz(row->tts_values[0]);
}

/* DT_NOEND if there is none. */
static TimestampTz
first_change(const UserTable *history)
{
	TimestampTz first = DT_NOEND;

	user_table_query(
		history,
		psprintf("SELECT pg_catalog.min(t) FROM %s, LATERAL (VALUES (valid_from), (valid_to)) v (t)"
				 " WHERE t OPERATOR(pg_catalog.>) '%s'",
				 history->sql, time_text(HISTORY_BEGINS)),
		keep_time, &first);
	return first;
}

/*
 * Until a node has changed, the history that load keeps says no more than the table. Its first rows do not
 * say since when they hold, so their states count only from that change.
 */
static const Machines *
machines_with_history(Question *question, const UserTable *table)
{
	Machines *machines = machines_of_table(question, table);
	bool is_rerun = asks_for(question, RERUNNERS);

	if (question->needs.purpose != FOR_PERIOD && !is_rerun)
		return machines;

	UserTable *history = user_table_beside(table, HISTORY_SUFFIX);

	if (history == NULL || !may_read_or_tell(question, history, "the nodes' past"))
		return machines;

	Period window = is_rerun ? ALL_TIME : question->needs.window;
	TimestampTz first = first_change(history);

	if (first == DT_NOEND)
		return machines;
	history->sql = psprintf("(SELECT * FROM %s WHERE %s) h", history->sql, valid_within(window));
	machines->dated = machines_of_table(question, history)->dated;
	machines->has_dates = true;
	machines->states_from = first;
	return machines;
}

static bool
has_strange_state(const Machine *machine)
{
	return machine->service == SERVICE_UNKNOWN;
}

/* Over a period, a node's earlier rows count too. */
static void
tell_of_strange_states(Question *question, const Machines *machines)
{
	Period window = question->needs.purpose == FOR_PERIOD ? question->needs.window : (Period){0};
	Machines strange = {machines->source};
	NameTable names;

	name_table_init(&names, 0);
	for (int i = 0; i < machines->dated.count; i++)
	{
		const Machine *row = &machines->dated.items[i];
		bool counts =
			is_valid_at(row, question->now) || !period_is_empty(period_overlap(row->valid, window));

		if (!counts || !has_strange_state(row) || name_table_find(&names, span_of(row->name)))
			continue;
		name_table_enter(&names, span_of(row->name));
		*vector_push(strange.list) = *row;
	}
	machines_tell(question, &strange, has_strange_state,
				  "has a state that is not known, and is taken to accept jobs");
}

const Machines *
machines_open(Question *question, NodesNeed need)
{
	const UserTable *table = table_of_loaded_site(question);
	const TextFile *file = table ? NULL : file_of(question, FILE_NODES);

	if (file == NULL && table == NULL)
		table = find_table(question, need);
	if (file == NULL && table == NULL && need == NODES_REQUIRED)
		refuse("the snapshot has no nodes. Name them with %s.",
			   question->options.by_command ? "--nodes" : "nodes => 'NAME'");
	if (file == NULL && table == NULL)
		return NULL;

	const Machines *machines =
		file ? machines_of_file(question, file) : machines_with_history(question, table);

	if (machines->dated.count == 0)
		check_empty(question, machines->source, need);
	else if (machines->list.count == 0 &&
			 (need == NODES_REQUIRED || asks_for(question, LOAD | REPLAY)))
		refuse("%s: no node is valid at %s", machines->source, timestamptz_to_str(question->now));
	if (asks_for(question, REPORTS | FIT | PLANNERS | RERUNNERS))
		tell_of_strange_states(question, machines);
	return machines->dated.count > 0 ? machines : NULL;
}

bool
machine_is_in(const Machine *machine, Strings partitions)
{
	for (int i = 0; i < partitions.count; i++)
		for (int own = 0; own < machine->partitions.count; own++)
			if (strcmp(partitions.items[i], machine->partitions.items[own]) == 0)
				return true;
	return partitions.count == 0;
}

void
machines_tell(Question *question, const Machines *machines, bool (*is_odd)(const Machine *machine),
			  const char *words)
{
	const char *first = NULL;
	int count = 0;

	for_each_machine(machine, machines)
		if (is_odd(machine))
		{
			count++;
			if (first == NULL || strcmp(machine->name, first) < 0)
				first = machine->name;
		}
	if (first)
		caveat(question, "%s: node %s%s %s", machines->source, first,
			   count > 1 ? psprintf(" (and %d more)", count - 1) : "", words);
}

static bool
is_sizeless(const Machine *machine)
{
	return machine->total == NULL;
}

void
machines_tell_of_sizeless(Question *question, const Machines *machines)
{
	machines_tell(question, machines, is_sizeless, "does not show what it has, and is left out");
}
