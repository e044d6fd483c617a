/* What a job of Slurm's asked for and was given. */
#include "slurm/sacct_fields.h"

#include "common/int.h"
#include "resource/resources.h"

/* sacct writes 2,048 nodes as 2K. */
int64
sacct_count(const Table *table, int role)
{
	Span text = table_field(table, role), rest = text;
	int64 count;

	if (slurm_is_unset(text))
		return NO_COUNT;
	if (!span_to_integer(span_take_digits(&rest), &count) || count > PG_UINT32_MAX ||
		(rest.length > 0 && !span_is(rest, "K") && !is_zero_decimal(rest)))
		table_refuse(table, role, "a count");
	return span_is(rest, "K") ? count * 1024 : count;
}

static int64
first_count(const Table *table, int role, int other)
{
	int64 count = sacct_count(table, role), second = sacct_count(table, other);

	return count > 0 || second == NO_COUNT ? count : second;
}

/* ReqMem is the job's total or, in older releases, per cpu (4000Mc) or per node (2Gn). */
static int64
read_memory(const Table *table, int64 cpus, int64 nodes)
{
	Span text = table_field(table, REQ_MEM);
	ResourceReader size = {.type = &resources_type};
	char last = text.data[text.length - 1];
	int64 times = last == 'c' ? cpus : last == 'n' ? Max(nodes, 1) : 1, bytes;

	text.length -= last == 'c' || last == 'n' || last == '?';
	resource_read_part(&size, span_of("memory"), text);
	if (times == NO_COUNT || pg_mul_s64_overflow(size.value.core[RESOURCE_MEMORY], times, &bytes))
		table_refuse(table, REQ_MEM, "a size that the job's cpu or node count completes");
	return bytes;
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

/* A TRES field or, if that is empty, the plain counts. */
static Resources
read_tres(const Reader *reader, int role, const ValueType *type, int64 *cpus, int64 *nodes)
{
	const Table *table = &reader->table;
	Span list = table_field(table, role);
	Resources value =
		reader_wants_all(reader) ? resources_parse(list, type) : parse_cpus(list, type);
	int64 listed = value.named.count > 0 ? resources_get(&value, "node") : 0;

	if (value.core[RESOURCE_CPU] > 0)
		*cpus = value.core[RESOURCE_CPU] / MILLI;
	else if (*cpus > 0)
	{
		value.core[RESOURCE_CPU] = *cpus * MILLI;
		value.cpu_max = type == &resources_type ? 0 : Max(value.cpu_max, *cpus * MILLI);
	}
	if (listed > 0)
		*nodes = listed / MILLI;
	else if (*nodes > 0 && list.length == 0)
		resources_enter(&value, "node")->amount = *nodes * MILLI;
	return value;
}

static void
read_request(const Reader *reader, JobRecord *job, bool ran)
{
	const Table *table = &reader->table;

	job->cpus = first_count(table, REQ_CPUS, ALLOC_CPUS);
	job->nodes = first_count(table, REQ_NODES, NODES);

	Resources request =
		read_tres(reader, REQ_TRES, &resource_request_type, &job->cpus, &job->nodes);
	bool has_memory = !slurm_is_unset(table_field(table, REQ_MEM));
	bool has_tres = table_field(table, REQ_TRES).length > 0;

	if (has_memory && reader_wants_all(reader) && request.core[RESOURCE_MEMORY] == 0)
		request.core[RESOURCE_MEMORY] = read_memory(table, job->cpus, job->nodes);
	if (!has_tres)
		job->marks |= MARK_BARE_REQUEST;
	if (reader_wants_all(reader) &&
		(has_memory || has_tres || table_field(table, REQ_CPUS).length > 0 ||
		 (!ran && job->cpus > 0)))
		job->request = resources_text(&request);
}

/* AllocCPUS is not 0 for a job that has nothing, so such a job shows what it asked for. */
void
sacct_read_resources(Reader *reader, JobRecord *job, bool ran)
{
	const Table *table = &reader->table;

	read_request(reader, job, ran);

	int64 cpus = sacct_count(table, ALLOC_CPUS), nodes = sacct_count(table, NODES);
	Resources allocation = read_tres(reader, ALLOC_TRES, &resources_type, &cpus, &nodes);
	bool has_tres = table_field(table, ALLOC_TRES).length > 0;

	if (!ran || (cpus <= 0 && !has_tres))
		return;
	reader->found.seen |= JOB_BIT(JOB_ALLOCATION);
	if (!has_tres)
		job->marks |= MARK_BARE_ALLOCATION;
	if (reader_wants_all(reader))
		job->allocation = resources_text(&allocation);
	job->cpus = cpus > 0 ? cpus : job->cpus;
	job->nodes = nodes > 0 ? nodes : job->nodes;
}
