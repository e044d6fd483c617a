/* share_resources in SQL: its aggregates, its rows, and usage of one number from it. */
#include "share/share_sql.h"

#include "common/aggregate_sql.h"
#include "share/drf/summary.h"
#include "resource/billing.h"

static const SummaryKind resources_summary = {&share_resources_type, sums_create, sums_merge,
											  sums_flatten};

VALUE_IO_FUNCTIONS(share_resources);
VALUE_FUNCTION(share_resources_merge, summary_merge, resources_summary);

/* (state, share, status, value), and perhaps a factor */
PG_FUNCTION_INFO_V1(share_resources_step);
Datum
share_resources_step(PG_FUNCTION_ARGS)
{
	enum
	{
		SHARE = 1,
		STATUS,
		VALUE,
		FACTOR
	};
	Summary *summary = summary_argument(fcinfo, &resources_summary);
	Span share = argument_span(fcinfo, SHARE), status = argument_span(fcinfo, STATUS);
	double factor = PG_NARGS() > FACTOR ? argument_amount(fcinfo, FACTOR, "factor") : 1;
	int64 core[CORE_RESOURCES];
	Resources value;

	if (PG_ARGISNULL(VALUE) || isnan(factor))
		sums_add(summary->state, share, status, NULL, 1);
	else if (factor == 1 && resources_are_plain(argument_span(fcinfo, VALUE), core))
		sums_add_plain(summary->state, share, status, core);
	else
	{
		resources_unpack(value_from_datum(PG_GETARG_DATUM(VALUE), &resources_type), &value);
		sums_add(summary->state, share, status, &value, factor);
	}
	return summary_datum(summary);
}

/* One resource of one share and status, over all its kinds. */
typedef struct ResourceTotal
{
	ExactSum sum;
	double jobs;
} ResourceTotal;

/* The totals by resource, and the count of all those jobs. */
typedef void (*TotalsWriter)(Span share, Span status, const NameTable *totals, double jobs,
							 void *state);

static bool
next_has_status(const SummaryCursor *entry, Span status)
{
	const char *next = entry->next;
	int32 kind;

	if (entry->unread == 0)
		return false;
	value_read(next, kind);
	return span_equal(entry->kinds[kind].status, status) &&
		   !entry->kinds[kind].status.data == !status.data;
}

static void
write_totals(FunctionCallInfo fcinfo, TotalsWriter write, void *state)
{
	SummaryCursor entry =
		summary_cursor(value_from_datum(PG_GETARG_DATUM(0), &share_resources_type));
	MemoryContext scratch = scratch_context();

	while (summary_next_share(&entry))
		while (summary_next_kind(&entry))
		{
			Span status = entry.kinds[entry.kind].status;
			MemoryContext caller = MemoryContextSwitchTo(scratch);
			NameTable totals;
			double jobs = 0;

			name_table_init(&totals, sizeof(ResourceTotal));
			do
			{
				Strings resources = entry.kinds[entry.kind].resources;

				MemoryContextSwitchTo(scratch);
				jobs += (double) entry.jobs;
				for (int i = 0; i < resources.count; i++)
				{
					ResourceTotal *total = name_payload(
						&totals, name_table_enter(&totals, span_of(resources.items[i])));

					exact_merge(&total->sum, &entry.sums[i]);
					total->jobs += (double) entry.jobs;
				}
				MemoryContextSwitchTo(caller);
			} while (next_has_status(&entry, status) && summary_next_kind(&entry));

			MemoryContextSwitchTo(scratch);
			write(entry.share, status, &totals, jobs, state);
			MemoryContextSwitchTo(caller);
			MemoryContextReset(scratch);
		}
}

static int64
job_count(double jobs)
{
	return DatumGetInt64(DirectFunctionCall1(dtoi8, Float8GetDatum(jobs)));
}

static void
emit_totals(Span share, Span status, const NameTable *totals, double jobs, void *rows)
{
	NameEntry **resources = name_table_sorted(totals);

	for (int i = 0; i < totals->entries.count; i++)
	{
		const ResourceTotal *total = name_payload(totals, resources[i]);

		rows_span(rows, share);
		rows_span(rows, status);
		rows_text(rows, resources[i]->name);
		rows_float(rows, resource_sum_round(resources[i]->name, &total->sum));
		rows_bigint(rows, job_count(total->jobs));
		rows_emit(rows);
	}
}

PG_FUNCTION_INFO_V1(share_resources_rows);
Datum
share_resources_rows(PG_FUNCTION_ARGS)
{
	write_totals(fcinfo, emit_totals, rows_begin(fcinfo));
	return (Datum) 0;
}

/* From several resources to one number: that of one resource, or a charge. */
typedef struct Reduction
{
	UsageState *usage;
	const char *resource;
	const char *weights;
	NameTable rates; /* the charge for a byte or a whole unit, by resource */
} Reduction;

static double
rate_of(Reduction *reduction, const char *resource)
{
	if (reduction->resource)
		return strcmp(resource, reduction->resource) == 0;

	int known = reduction->rates.entries.count;
	NameEntry *entry = name_table_enter(&reduction->rates, span_of(resource));
	double *rate = name_payload(&reduction->rates, entry);

	if (entry->id == known)
	{
		Resources unit = {0};

		*resources_place(&unit, resource) = resource_is_size(resource) ? 1 : MILLI;
		*rate = resources_charge(&unit, reduction->weights, CHARGE_SUM);
	}
	return *rate;
}

static void
reduce_totals(Span share, Span status, const NameTable *totals, double jobs, void *state)
{
	Reduction *reduction = state;
	ExactSum amount = {0};

	for (int i = 0; i < totals->entries.count; i++)
	{
		const NameEntry *resource = totals->entries.items[i];
		double charge =
			rate_of(reduction, resource->name) *
			resource_sum_round(resource->name,
							   &((ResourceTotal *) name_payload(totals, resource))->sum);

		if (isinf(charge))
			ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
					errmsg("the charge of share %s is out of range", quoted(share)));
		exact_add(&amount, charge);
	}
	usage_add_entry(reduction->usage, share, status, &amount, job_count(jobs));
}

static Datum
reduce(FunctionCallInfo fcinfo, Reduction *reduction)
{
	name_table_init(&reduction->rates, sizeof(double));
	write_totals(fcinfo, reduce_totals, reduction);
	PG_RETURN_POINTER(usage_flatten(reduction->usage));
}

PG_FUNCTION_INFO_V1(share_resources_amount);
Datum
share_resources_amount(PG_FUNCTION_ARGS)
{
	return reduce(fcinfo, &(Reduction){usage_create(), .resource = resource_canonical_name(
														   argument_span(fcinfo, 1))});
}

PG_FUNCTION_INFO_V1(share_resources_charge);
Datum
share_resources_charge(PG_FUNCTION_ARGS)
{
	const char *weights = argument_string(fcinfo, 1);

	/* Wrong weights are refused even if nothing was used. */
	resources_charge(&(Resources){0}, weights, CHARGE_SUM);
	return reduce(fcinfo, &(Reduction){usage_create(), .weights = weights});
}
