#include "answer/reserved_fit.h"

#include "answer/input/site_files.h"
#include "common/encoding_sql.h"

typedef struct ReservedPool
{
	const ReservationRecord *record;
	const Pool *pool; /* once it is needed */
} ReservedPool;

struct ReservedPools
{
	const Machines *machines;
	NameTable by_name; /* the payload is a ReservedPool */
};

ReservedPools *
reserved_pools_new(Question *question, const Machines *machines)
{
	ReservationRecords records = site_file_reservations(question);

	if (!records.are_known)
		return NULL;

	ReservedPools *pools = palloc(sizeof(ReservedPools));

	pools->machines = machines;
	name_table_init(&pools->by_name, sizeof(ReservedPool));
	for (int i = 0; i < records.list.count; i++)
	{
		NameEntry *entry =
			name_table_enter(&pools->by_name, utf8_to_server(records.list.items[i].name));

		*(ReservedPool *) name_payload(&pools->by_name, entry) =
			(ReservedPool){&records.list.items[i]};
	}
	return pools;
}

static const Pool *
pool_of(const Machines *machines, const ReservationRecord *record)
{
	void *builder = pool_builder();
	NameTable held; /* by node: its cpus in it, or 0 for all */

	name_table_init(&held, sizeof(int64));
	for (int i = 0; i < record->nodes.count; i++)
		name_table_enter(&held, span_of(record->nodes.items[i]));
	for (int i = 0; i < record->parts.count; i++)
		*(int64 *) name_payload(&held, name_table_enter(&held, record->parts.items[i].node)) =
			record->parts.items[i].cpus * MILLI;
	for_each_machine(machine, machines)
	{
		const NameEntry *entry = name_table_find(&held, utf8_from_server(span_of(machine->name)));

		CHECK_FOR_INTERRUPTS();
		if (entry == NULL || machine->total == NULL)
			continue;

		Resources has = node_offer(machine->total, machine->partitions);
		int64 cpus = *(int64 *) name_payload(&held, entry);

		if (cpus > 0)
			has.cpu_max = has.core[RESOURCE_CPU] = Min(has.core[RESOURCE_CPU], cpus);
		pool_add(builder, span_of(machine->name), resources_pack(&has, &resources_type));
	}
	return pool_open_indexed(pool_build(builder));
}

static JobFit
fit_in(ReservedPools *pools, Span name, const JobAsk *ask, JobFit usual)
{
	const NameEntry *entry = name_table_find(&pools->by_name, name);

	if (entry == NULL)
		return (JobFit){false, 0, usual.needed_nodes, "reservation",
						psprintf("it names reservation %s, which does not exist", span_copy(name))};

	ReservedPool *own = name_payload(&pools->by_name, entry);

	if (reservation_has_flag(own->record, "FLEX") ||
		reservation_has_flag(own->record, "ANY_NODES") ||
		reservation_has_flag(own->record, "NO_HOLD_JOBS_AFTER_END"))
		return usual;
	if (own->pool == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(pools->by_name.context);

		own->pool = pool_of(pools->machines, own->record);
		MemoryContextSwitchTo(caller);
	}

	JobFit fit = job_fit(own->pool, ask);

	if (!fit.fits)
	{
		fit.stopped_by = "reservation";
		fit.detail = psprintf("in reservation %s, %s", span_copy(name), fit.detail);
	}
	return fit;
}

JobFit
reserved_fit(ReservedPools *pools, Span names, const JobAsk *ask, JobFit usual)
{
	JobFit fit = usual;

	if (pools == NULL || !usual.fits)
		return usual;
	while (names.data)
	{
		CHECK_FOR_INTERRUPTS();
		fit = fit_in(pools, span_split(&names, ','), ask, usual);
		if (fit.fits)
			break;
	}
	return fit;
}
