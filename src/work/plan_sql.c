/* work_plan in SQL. */
#include "work/plan.h"

#include "common/aggregate_sql.h"
#include "common/arguments_sql.h"
#include "common/int.h"
#include "common/rows_sql.h"

VALUE_IO_FUNCTIONS(work_plan);

static const WorkPlan *
cached_plan(FunctionCallInfo fcinfo)
{
	return value_prepared(fcinfo, &work_plan_type, work_plan_open);
}

static WorkPlan *
own_plan(FunctionCallInfo fcinfo)
{
	return work_plan_open(value_from_datum(PG_GETARG_DATUM(0), &work_plan_type));
}

static WorkScope
argument_scope(FunctionCallInfo fcinfo, int number)
{
	return choose("scope", argument_string(fcinfo, number),
				  (const char *[]){"all", "group", "kind", NULL});
}

/* After the first argument: step, id, algorithm, kind, priority_group, weight. */
static void
add_item(FunctionCallInfo fcinfo, WorkPlan *plan)
{
	static const char *const names[] = {"step",			  "id",	   "algorithm", "kind",
										"priority_group", "weight"};

	for (size_t i = 0; i < lengthof(names); i++)
		if (PG_ARGISNULL(i + 1))
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
					errmsg("item %s has a NULL %s", quoted(argument_span(fcinfo, 2)), names[i]));
	work_plan_add(plan, &(WorkItem){PG_GETARG_INT64(1), argument_string(fcinfo, 2),
									argument_string(fcinfo, 3), argument_string(fcinfo, 4),
									PG_GETARG_INT64(5), PG_GETARG_INT64(6)});
}

PG_FUNCTION_INFO_V1(work_plan_step);
Datum
work_plan_step(PG_FUNCTION_ARGS)
{
	WorkPlan *plan = builder_argument(fcinfo, work_plan_new);

	add_item(fcinfo, plan);
	PG_RETURN_POINTER(plan);
}

PG_FUNCTION_INFO_V1(work_plan_final);
Datum
work_plan_final(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(work_plan_store(builder_argument(fcinfo, work_plan_new), NULL));
}

PG_FUNCTION_INFO_V1(work_allocate);
Datum
work_allocate(PG_FUNCTION_ARGS)
{
	WorkPlan *plan = own_plan(fcinfo);

	work_plan_must_be_open(plan, psprintf("add item %s", quoted(argument_span(fcinfo, 2))));
	add_item(fcinfo, plan);
	PG_RETURN_POINTER(work_plan_store(plan, NULL));
}

PG_FUNCTION_INFO_V1(work_remove);
Datum
work_remove(PG_FUNCTION_ARGS)
{
	WorkPlan *plan = own_plan(fcinfo);

	work_plan_must_be_open(plan, psprintf("remove algorithm %s", quoted(argument_span(fcinfo, 1))));
	PG_RETURN_POINTER(work_plan_store(plan, argument_string(fcinfo, 1)));
}

PG_FUNCTION_INFO_V1(work_freeze);
Datum
work_freeze(PG_FUNCTION_ARGS)
{
	WorkPlan *plan = own_plan(fcinfo);

	plan->frozen = true;
	PG_RETURN_POINTER(work_plan_store(plan, NULL));
}

PG_FUNCTION_INFO_V1(work_consume);
Datum
work_consume(PG_FUNCTION_ARGS)
{
	WorkPlan *plan = own_plan(fcinfo);

	work_require(plan, argument_string(fcinfo, 1), argument_string(fcinfo, 2))->weight = 0;
	PG_RETURN_POINTER(work_plan_store(plan, NULL));
}

PG_FUNCTION_INFO_V1(work_weight);
Datum
work_weight(PG_FUNCTION_ARGS)
{
	const WorkItem *item =
		work_find(cached_plan(fcinfo), argument_string(fcinfo, 1), argument_string(fcinfo, 2));

	if (item == NULL)
		PG_RETURN_NULL();
	PG_RETURN_INT64(item->weight);
}

PG_FUNCTION_INFO_V1(work_ratio);
Datum
work_ratio(PG_FUNCTION_ARGS)
{
	const WorkItem *item =
		work_require(cached_plan(fcinfo), argument_string(fcinfo, 1), argument_string(fcinfo, 2));

	PG_RETURN_FLOAT8(work_part(item, argument_scope(fcinfo, 3), 1));
}

PG_FUNCTION_INFO_V1(work_remaining);
Datum
work_remaining(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	const WorkPlan *plan = cached_plan(fcinfo);
	const char *algorithm = argument_string(fcinfo, 1), *kind = argument_string(fcinfo, 2);
	int64 remaining = 0;

	for (int i = 0; i < plan->items.entries.count; i++)
	{
		const WorkItem *item = work_item(plan, i);

		if ((algorithm && strcmp(item->algorithm, algorithm) != 0) ||
			(kind && strcmp(item->kind, kind) != 0) ||
			(!PG_ARGISNULL(3) && item->priority_group != PG_GETARG_INT64(3)))
			continue;
		if (pg_add_s64_overflow(remaining, item->weight, &remaining))
			ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
					errmsg("the remaining weight is out of range for type bigint"));
	}
	PG_RETURN_INT64(remaining);
}

/* (plan) for work_items; (plan, total, scope) for work_budget, which has one more column. */
PG_FUNCTION_INFO_V1(work_items);
Datum
work_items(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	const WorkPlan *plan = own_plan(fcinfo);
	bool budgeting = PG_NARGS() > 1;
	double total = budgeting ? argument_amount(fcinfo, 1, "total") : 0;
	WorkScope scope = budgeting ? argument_scope(fcinfo, 2) : SCOPE_ALL;

	for (int i = 0; i < plan->items.entries.count; i++)
	{
		const WorkItem *item = work_item(plan, i);

		rows_bigint(rows, item->step);
		rows_text(rows, item->id);
		rows_text(rows, item->algorithm);
		rows_text(rows, item->kind);
		rows_bigint(rows, item->priority_group);
		rows_bigint(rows, item->weight);
		if (budgeting)
			rows_float(rows, work_part(item, scope, total));
		rows_emit(rows);
	}
	return (Datum) 0;
}
