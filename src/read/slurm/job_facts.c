/* A table of one record, for the readers whose input has keys instead of columns. */
#include "read/slurm/sacct.h"

#include "read/slurm/gres.h"
#include "read/hostlist.h"
#include "read/slurm/sacct_fields.h"

void
facts_open(Reader *reader)
{
	Table *table = &reader->table;
	SacctFile *file = palloc0(sizeof(SacctFile));

	table_init(table, &reader->lines);
	for (int role = 0; role < JOB_FACTS; role++)
		*vector_push(table->names) = span_of(sacct_heading(role));
	table->fields = new_array(Span, JOB_FACTS);
	file->other = new_array(bool, JOB_FACTS);
	file->redirects = job_redirects(reader);
	reader->state = file;
}

void
facts_clear(Reader *reader)
{
	SacctFile *file = reader->state;

	for (int role = 0; role < JOB_FACTS; role++)
	{
		reader->table.columns[role] = NO_COLUMN;
		reader->table.fields[role] = span_of("");
		file->other[role] = false;
	}
	file->no_requeue = false;
	memset(&file->holdings, 0, sizeof(file->holdings));
}

void
facts_tell(Reader *reader, int role, Span text)
{
	SacctFile *file = reader->state;

	reader->table.columns[role] = role;
	reader->table.fields[role] = text.length == 0 || span_is(text, "(null)") ? span_of("") : text;
	file->other[role] =
		role >= NODE_LIST && role != SUSPENDED && role != ALLOC_GRES && !slurm_is_unset(text);
}

void
facts_hold(Reader *reader, Strings nodes, int64 cpus, int64 mebibytes, Span gres)
{
	SacctFile *file = reader->state;

	if (nodes.count == 0)
		return;
	if (cpus < 0 || cpus > PG_UINT32_MAX || mebibytes < 0 || mebibytes > PG_INT64_MAX / MEBIBYTE)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			errmsg("the job's cpus or memory on %s are no count", quoted(span_of(nodes.items[0]))));
	if (file->holdings.count + nodes.count > MAX_HOSTS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a job has at most %d nodes", MAX_HOSTS));

	Resources held = {
		.core = {[RESOURCE_CPU] = cpus * MILLI, [RESOURCE_MEMORY] = mebibytes * MEBIBYTE}};

	gres_add(&held, gres, 1);

	Span text = resources_text(&held);
	Span kept = span_of(span_copy(text));

	for (int i = 0; i < nodes.count; i++)
		*vector_push(file->holdings) = (Holding){nodes.items[i], kept};
	pfree(unconstify(char *, text.data));
}

Roles
facts_close(Reader *reader)
{
	const SacctFile *file = reader->state;

	return ROLE_BIT(ROLE_SHARE) | ROLE_BIT(ROLE_ACCOUNT) | ROLE_BIT(ROLE_PARTITION) |
		   ROLE_BIT(ROLE_STATUS) | ROLE_BIT(ROLE_AMOUNT) | ROLE_BIT(ROLE_SUBMITTED) |
		   ROLE_BIT(ROLE_STARTED) | ROLE_BIT(ROLE_ENDED) | ROLE_BIT(ROLE_ELAPSED) |
		   ROLE_BIT(ROLE_ESTIMATE) | ROLE_BIT(ROLE_ID) | ROLE_BIT(ROLE_JOB_ID) |
		   ROLE_BIT(ROLE_QOS) | ROLE_BIT(ROLE_CPUS) | ROLE_BIT(ROLE_REQUEST) |
		   ROLE_BIT(ROLE_ALLOCATION) | redirected_roles(&file->redirects);
}
