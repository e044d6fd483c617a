/* What a job of Slurm's asked for and was given: from a TRES list, or else from its parts. */
#include "read/slurm/sacct_fields.h"

#include "common/int.h"
#include "job/held.h"
#include "read/hostlist.h"
#include "read/slurm/features.h"
#include "read/slurm/gres.h"

/* Some resources, with the counts that the job's record has columns for. */
typedef struct Totals
{
	Resources resources;
	int64 cpus;
	int64 nodes;
	bool listed;	 /* they come from a TRES list */
	bool lacks_gres; /* some are for each task or socket, which are not counted */
} Totals;

/* sacct writes 1,536 nodes as 1.50K. With --units a small count is 0.00G, which tells nothing. */
int64
sacct_count(const Table *table, int role)
{
	Span text = table_field(table, role), rest = text;
	int64 count;
	double rounded;

	if (span_to_integer(text, &count) && count >= 0 && count <= PG_UINT32_MAX)
		return count;
	if (slurm_is_unset(text))
		return NO_COUNT;
	if (span_to_integer(span_take_digits(&rest), &count) && count <= PG_UINT32_MAX &&
		is_zero_decimal(rest))
		return count;

	Span number = {text.data, text.length - 1};
	double multiple = (double) resource_multiple((Span){text.data + number.length, 1});

	if (!is_digit(text.data[0]) || multiple <= 1 || !span_to_float(number, &rounded) ||
		rounded * multiple > PG_UINT32_MAX)
		table_refuse(table, role, "a count");
	return rounded >= 1 ? (int64) rint(rounded * multiple) : NO_COUNT;
}

/* That of the role, unless it is 0 or not told and the other's is told. */
static int64
first_count(const Table *table, int role, int other)
{
	int64 count = sacct_count(table, role), second = sacct_count(table, other);

	return count > 0 || second == NO_COUNT ? count : second;
}

static bool
is_told(const Table *table, int role)
{
	return !slurm_is_unset(table_field(table, role));
}

/* The role's size, that many times. */
static int64
read_size(const Table *table, int role, Span text, int64 times)
{
	ResourceReader size = {.type = &resources_type};
	int64 bytes;

	resource_read_part(&size, span_of("memory"), text);
	if (times == NO_COUNT || pg_mul_s64_overflow(size.value.core[RESOURCE_MEMORY], times, &bytes))
		table_refuse(table, role, "a size that the job's cpu or node count completes");
	return bytes;
}

/* ReqMem is the job's total or, in older releases, per cpu (4000Mc) or per node (2Gn). */
static int64
read_requested_memory(const Table *table, const Totals *totals)
{
	Span text = table_field(table, REQ_MEM);
	int last = text.length > 0 ? (uint8) text.data[text.length - 1] : 0;

	if (last == 'c' || last == 'n' || last == '?')
		text.length--;
	if (last == 'c')
		return read_size(table, REQ_MEM, text, totals->cpus);
	return read_size(table, REQ_MEM, text, last == 'n' ? Max(totals->nodes, 1) : 1);
}

static int64
read_per_node(const Table *table, int role, const Totals *totals)
{
	return is_told(table, role)
			   ? read_size(table, role, table_field(table, role), Max(totals->nodes, 1))
			   : 0;
}

/*
 * ReqGRES is for each node, unless an item says otherwise, as in PER_JOB:gpu:2. Returns false if one
 * is left out, since a job's row counts neither tasks nor sockets.
 */
static bool
add_requested_gres(Resources *asked, Span list, int64 nodes)
{
	bool whole = true;

	while (list.length > 0)
	{
		Span item = gres_take_item(&list);
		bool per_job = span_skip(&item, "PER_JOB:");

		if (span_skip(&item, "PER_TASK:") || span_skip(&item, "PER_SOCKET:"))
			whole = false;
		else
		{
			span_skip(&item, "PER_NODE:");
			gres_add(asked, item, per_job ? 1 : nodes);
		}
	}
	return whole;
}

static int64
count_tasks(const Table *table, const Totals *totals)
{
	int64 tasks = sacct_count(table, TASKS), cpus_each = sacct_count(table, CPUS_PER_TASK);

	if (tasks > 0)
		return tasks;
	if (cpus_each > 0 && totals->cpus >= cpus_each)
		return totals->cpus / cpus_each;
	return totals->cpus == 1 ? 1 : NO_COUNT;
}

static bool
gres_are_in_text(const Reader *reader)
{
	return ((const SacctFile *) reader->state)->gres_in_text;
}

/* Where the site accounts for GPUs, a TRES list has them all, and text cannot add any. */
static void
drop_unlisted_gpus(Reader *reader, const Totals *totals, Resources *asked)
{
	if (!gres_are_in_text(reader) || !totals->listed || totals->resources.core[RESOURCE_GPU] > 0 ||
		asked->core[RESOURCE_GPU] == 0)
		return;
	if (sacct_has_seen_all(reader) && reader->found.slurm.lists_gpus)
		*asked = (Resources){0};
}

/* What was asked for by the job, for each node and for each task. Each implies the others' minimum. */
static Resources
asked_gres(Reader *reader, Totals *totals)
{
	const Table *table = &reader->table;
	Resources asked = {0};

	if (gres_are_in_text(reader) && table_has(table, ALLOC_GRES) && !is_told(table, ALLOC_GRES))
		return asked;
	if (is_told(table, TRES_PER_JOB))
		gres_add(&asked, table_field(table, TRES_PER_JOB), 1);
	else if (is_told(table, REQ_GRES))
		totals->lacks_gres =
			!add_requested_gres(&asked, table_field(table, REQ_GRES), Max(totals->nodes, 1));
	else if (is_told(table, TRES_PER_NODE))
		gres_add(&asked, table_field(table, TRES_PER_NODE), Max(totals->nodes, 1));
	else if (is_told(table, TRES_PER_TASK))
	{
		int64 tasks = count_tasks(table, totals);

		gres_add(&asked, table_field(table, TRES_PER_TASK), Max(tasks, 1));
		totals->lacks_gres = tasks == NO_COUNT && asked.core[RESOURCE_GPU] > 0;
		if (totals->lacks_gres)
			asked = (Resources){0};
	}
	drop_unlisted_gpus(reader, totals, &asked);
	return asked;
}

/* A TRES list has only the generic resources that the site accounts for. */
static void
add_missing_gres(Resources *value, const Resources *gres)
{
	bool has_gpus = value->core[RESOURCE_GPU] > 0;

	if (!has_gpus)
		value->core[RESOURCE_GPU] = gres->core[RESOURCE_GPU];
	for (int i = 0; i < gres->named.count; i++)
	{
		const NamedAmount *named = &gres->named.items[i];
		bool fits = !resource_is_gpu_type(named->name) ||
					resources_typed_gpus(value) + named->amount <= value->core[RESOURCE_GPU];

		if (fits && resources_get(value, named->name) == 0)
			resources_enter(value, named->name)->amount = named->amount;
	}
}

/* A report needs only the cpus, and the rest of the list would take most of its time. */
static Resources
parse_cpus(Span list, const ValueType *type)
{
	int64 cpus;

	for (Span rest = list; rest.length > 0;)
	{
		Span item = span_split(&rest, ',');

		if (span_skip(&item, "cpu=") && span_to_integer(item, &cpus) && cpus >= 0 &&
			cpus <= PG_UINT32_MAX)
			return (Resources){.core[RESOURCE_CPU] = cpus * MILLI};
	}
	return resources_parse(list, type);
}

/* A TRES field or, if that is empty, the plain counts that the totals have. */
static void
read_tres(Reader *reader, int role, const ValueType *type, Totals *totals)
{
	Span list = table_field(&reader->table, role);
	Resources *value = &totals->resources;

	totals->listed = !slurm_is_unset(list);
	if (totals->listed)
		*value =
			reader_wants_resources(reader) ? resources_parse(list, type) : parse_cpus(list, type);

	reader->found.slurm.lists_gpus |= value->core[RESOURCE_GPU] > 0;

	int64 nodes = value->named.count > 0 ? resources_get(value, "node") : 0;

	if (value->core[RESOURCE_CPU] > 0)
		totals->cpus = value->core[RESOURCE_CPU] / MILLI;
	else if (totals->cpus > 0)
	{
		value->core[RESOURCE_CPU] = totals->cpus * MILLI;
		value->cpu_max = type == &resources_type ? 0 : Max(value->cpu_max, totals->cpus * MILLI);
	}
	if (nodes > 0)
		totals->nodes = nodes / MILLI;
	else if (totals->nodes > 0 && reader_wants_resources(reader))
		resources_enter(value, "node")->amount = totals->nodes * MILLI;
}

/* A GPU that a running job holds has a type, though the job may have asked for any. */
static void
forget_types(Resources *request, const Resources *asked)
{
	for (int i = request->named.count - 1; i >= 0; i--)
		if (resource_is_gpu_type(request->named.items[i].name) &&
			resources_get(asked, request->named.items[i].name) == 0)
			vector_remove(request->named, i);
}

/* squeue does not say whether its memory is for each node or for each cpu. */
static int64
read_least_memory(Reader *reader, const JobRecord *job, const Totals *totals)
{
	int64 bytes = read_per_node(&reader->table, MIN_MEMORY, totals);

	if (bytes > 0 && totals->cpus > Max(totals->nodes, 1))
		reader_note(reader, NOTE_MEMORY_PER_NODE, job->job_id);
	return bytes;
}

void
sacct_add_features(Reader *reader, const JobRecord *job, int role, Resources *request)
{
	if (!features_add(request, table_field(&reader->table, role)))
		reader_note(reader, NOTE_ODD_FEATURES, job->job_id);
	else if (reader->table.features_in_doubt && request->labels.count > 0)
		reader_note(reader, NOTE_FEATURES_IN_DOUBT, job->job_id);
}

/* A job may ask for GPUs as a whole, for each node or for each task, and squeue has a field for each. */
static bool
may_hide_gpus(const Table *table, const Totals *request)
{
	if (request->listed || request->resources.core[RESOURCE_GPU] > 0 || request->lacks_gres)
		return false;

	/* The field was GRES while there was only one way. */
	if (table_has(table, TRES_PER_NODE) &&
		span_is(table->names.items[table->columns[TRES_PER_NODE]], "GRES"))
		return false;
	return table_has(table, TRES_PER_NODE) != table_has(table, TRES_PER_JOB);
}

static void
complete_request(Reader *reader, JobRecord *job, Totals *request, bool ran)
{
	const Table *table = &reader->table;
	Resources *value = &request->resources, asked = asked_gres(reader, request);

	if (value->core[RESOURCE_MEMORY] == 0 && is_told(table, REQ_MEM))
		value->core[RESOURCE_MEMORY] = read_requested_memory(table, request);
	else if (!request->listed)
		value->core[RESOURCE_MEMORY] = read_least_memory(reader, job, request);
	if (value->core[RESOURCE_SCRATCH] == 0)
		value->core[RESOURCE_SCRATCH] = read_per_node(table, MIN_TMP_DISK, request);
	if (ran && !is_told(table, REQ_TRES) &&
		(is_told(table, TRES_PER_NODE) || is_told(table, TRES_PER_JOB) ||
		 is_told(table, TRES_PER_TASK)))
		forget_types(value, &asked);
	add_missing_gres(value, &asked);
	if (request->lacks_gres && value->core[RESOURCE_GPU] == 0)
		reader_note(reader, NOTE_UNCOUNTED_GRES, job->job_id);
	if (((const SacctFile *) reader->state)->is_table && may_hide_gpus(table, request))
		reader_note(reader, NOTE_UNTOLD_GPUS, job->job_id);
	else
		reader->found.slurm.tells_gpus = true;
	sacct_add_features(reader, job, FEATURES, value);

	bool told = request->listed || is_told(table, REQ_MEM) || is_told(table, REQ_CPUS) ||
				is_told(table, MIN_MEMORY) || asked.core[RESOURCE_GPU] > 0;

	if (told || (!ran && request->cpus > 0))
		job->request = resources_text(value);
}

/* AllocGRES is the job's total. */
static void
complete_allocation(Reader *reader, const Totals *request, Totals *allocation)
{
	const Table *table = &reader->table;
	Resources *value = &allocation->resources, gres = {0};

	if (is_told(table, ALLOC_GRES))
		gres_add(&gres, table_field(table, ALLOC_GRES), 1);
	else
		gres = asked_gres(reader, allocation);
	add_missing_gres(value, &gres);
	if (!allocation->listed && is_told(table, MIN_MEMORY))
		value->core[RESOURCE_MEMORY] = request->resources.core[RESOURCE_MEMORY];
}

/* Without a count of its nodes, a job's list of them tells it. */
static int64
count_nodes(const Reader *reader, bool ran)
{
	const Table *table = &reader->table;
	Strings names;

	if (table_has(table, NODES) || !ran || !reader_wants_resources(reader) ||
		!is_told(table, NODE_LIST) || span_contains(table_field(table, ALLOC_TRES), "node="))
		return sacct_count(table, NODES);
	return hostlist_try_expand(table_field(table, NODE_LIST), &names) && names.count > 0
			   ? names.count
			   : NO_COUNT;
}

/* A job that has nothing shows what it asked for: some releases print that as AllocCPUS, and others 0. */
static void
read_resources(Reader *reader, JobRecord *job, bool ran)
{
	const Table *table = &reader->table;
	Totals request = {.cpus = first_count(table, REQ_CPUS, ALLOC_CPUS),
					  .nodes = first_count(table, REQ_NODES, NODES)};
	Totals allocation = {.cpus = sacct_count(table, ALLOC_CPUS), .nodes = count_nodes(reader, ran)};

	read_tres(reader, is_told(table, REQ_TRES) ? REQ_TRES : HELD_TRES, &resource_request_type,
			  &request);
	read_tres(reader, is_told(table, ALLOC_TRES) ? ALLOC_TRES : HELD_TRES, &resources_type,
			  &allocation);
	if (reader_wants_resources(reader))
		complete_request(reader, job, &request, ran);
	if (!request.listed)
		job->marks |= MARK_BARE_REQUEST;
	job->cpus = request.cpus == 0 && !ran ? NO_COUNT : request.cpus;
	job->nodes = request.nodes == 0 && !ran ? NO_COUNT : request.nodes;
	if (!ran || (allocation.cpus <= 0 && !allocation.listed))
		return;

	reader->found.seen |= JOB_BIT(JOB_ALLOCATION);
	if (!allocation.listed)
		job->marks |= MARK_BARE_ALLOCATION;
	job->cpus = allocation.cpus > 0 ? allocation.cpus : job->cpus;
	job->nodes = allocation.nodes > 0 ? allocation.nodes : job->nodes;
	if (reader_wants_resources(reader))
	{
		complete_allocation(reader, &request, &allocation);
		job->allocation = resources_text(&allocation.resources);
	}
	if (reader->options.purpose == FOR_PERIOD && allocation_is_whole(&allocation.resources))
		job->request = (Span){0};
}

/* The cells that those depend on, unless they are too long for the room. */
static Span
cells_of_resources(const Reader *reader, bool ran, char *room, int size)
{
	static const int roles[] = {REQ_CPUS,	   ALLOC_CPUS,	  REQ_NODES,  NODES,
								REQ_MEM,	   REQ_TRES,	  ALLOC_TRES, FEATURES,
								REQ_GRES,	   ALLOC_GRES,	  HELD_TRES,  TRES_PER_JOB,
								TRES_PER_NODE, TRES_PER_TASK, MIN_MEMORY, MIN_TMP_DISK,
								TASKS,		   CPUS_PER_TASK, NODE_LIST};
	const Table *table = &reader->table;
	int length = 0;

	room[length++] = (char) ran;
	for (size_t i = 0; i < lengthof(roles); i++)
	{
		if (!table_has(table, roles[i]) || (roles[i] == NODE_LIST && table_has(table, NODES)))
			continue;

		Span cell = table->fields[table->columns[roles[i]]];

		if (cell.length >= size - length)
			return (Span){0};
		if (cell.length > 0)
			memcpy(room + length, cell.data, cell.length);
		length += cell.length;
		room[length++] = '\0';
	}
	return (Span){room, length};
}

static int64
count_notes(const Reader *reader)
{
	int64 count = 0;

	for (NoteKind kind = 0; kind < NOTE_KINDS; kind++)
		count += reader->found.notes[kind].count;
	return count;
}

static void
recall_resources(JobRecord *job, const KnownCells *known)
{
	job->cpus = known->cpus;
	job->nodes = known->nodes;
	job->request = known->request;
	job->allocation = known->allocation;
	job->marks |= known->marks;
}

static void
remember_resources(NameTable *known, Span cells, const JobRecord *job)
{
	MemoryContext caller = MemoryContextSwitchTo(known->context);

	*(KnownCells *) name_payload(known, name_table_insert(known, cells)) = (KnownCells){
		span_of(span_copy(job->request)), span_of(span_copy(job->allocation)), job->cpus,
		job->nodes, job->marks & (MARK_BARE_REQUEST | MARK_BARE_ALLOCATION)};
	MemoryContextSwitchTo(caller);
}

/* To read them takes longer than all the rest of a row, and a site has few different ones. */
void
sacct_read_resources(Reader *reader, JobRecord *job, bool ran)
{
	const SacctFile *file = reader->state;
	NameTable *known = reader->options.known_cells;
	char room[1024];
	bool is_plain = known && file->is_table && !file->gres_in_text &&
					!reader->table.features_in_doubt && !reader->scouting;
	Span cells = is_plain ? cells_of_resources(reader, ran, room, sizeof(room)) : (Span){0};
	const NameEntry *entry = cells.data ? name_table_find(known, cells) : NULL;

	if (entry)
	{
		recall_resources(job, name_payload(known, entry));
		return;
	}

	int64 notes = count_notes(reader);

	read_resources(reader, job, ran);

	/* Cells that gave a note must give it again. */
	if (cells.data && !reader->cells.in_doubt && count_notes(reader) == notes)
		remember_resources(known, cells, job);
}
