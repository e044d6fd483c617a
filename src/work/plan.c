/*
 * Work plans, and their text form:
 * {"frozen":false,"items":[{"step":1,"id":"a","algorithm":"GBM","kind":"model","priority_group":1,"weight":10}]}
 */
#include "work/plan.h"

#include "common/exact_sum.h"
#include "common/json.h"

void *
work_plan_new(void)
{
	WorkPlan *plan = palloc0(sizeof(WorkPlan));

	name_table_init(&plan->items, sizeof(WorkItem));
	for (int scope = 0; scope < WORK_SCOPES; scope++)
		name_table_init(&plan->totals[scope], sizeof(int128));
	return plan;
}

/* The id, a zero byte and the algorithm. */
static Span
key_of(const char *id, const char *algorithm)
{
	StringInfoData key;

	initStringInfo(&key);
	appendStringInfo(&key, "%s%c%s", id, '\0', algorithm);
	return (Span){key.data, key.len};
}

void
work_plan_add(WorkPlan *plan, const WorkItem *given)
{
	Span key = key_of(given->id, given->algorithm);
	Span scopes[] = {
		span_of(""), {(const char *) &given->priority_group, sizeof(int64)}, span_of(given->kind)};

	if (plan->items.entries.count == MAX_WORK_ITEMS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a work plan holds at most %d items", MAX_WORK_ITEMS));
	if (name_table_find(&plan->items, key))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("item \"%s\" of algorithm \"%s\" is given twice", given->id, given->algorithm));

	NameEntry *entry = name_table_insert(&plan->items, key);
	WorkItem *item = name_payload(&plan->items, entry);

	*item = (WorkItem){given->step, entry->name, entry->name + strlen(entry->name) + 1,
					   .priority_group = given->priority_group, .weight = Max(given->weight, 0)};
	for (int scope = 0; scope < WORK_SCOPES; scope++)
	{
		NameEntry *name = name_table_enter(&plan->totals[scope], scopes[scope]);
		int128 *total = name_payload(&plan->totals[scope], name);

		*total += item->weight;
		item->totals[scope] = total;
		if (scope == SCOPE_KIND)
			item->kind = name->name;
	}
	pfree(unconstify(char *, key.data));
}

static int
compare_items(const void *left, const void *right, void *unused)
{
	const WorkItem *a = *(const WorkItem *const *) left, *b = *(const WorkItem *const *) right;
	int order = a->step != b->step ? three_way(a->step, b->step) : strcmp(a->id, b->id);

	return order != 0 ? order : strcmp(a->algorithm, b->algorithm);
}

void *
work_plan_store(const WorkPlan *plan, const char *without)
{
	const WorkItem **items = new_array(const WorkItem *, plan->items.entries.count);
	int count = 0;
	StringInfoData out;

	for (int i = 0; i < plan->items.entries.count; i++)
		if (without == NULL || strcmp(work_item(plan, i)->algorithm, without) != 0)
			items[count++] = work_item(plan, i);
	qsort_interruptible(items, count, sizeof(WorkItem *), compare_items, NULL);

	value_begin(&out, sizeof(DigestedHeader));
	value_write(&out, plan->frozen);
	for (int i = 0; i < count; i++)
	{
		value_write(&out, items[i]->step);
		value_write_name(&out, span_of(items[i]->id));
		value_write_name(&out, span_of(items[i]->algorithm));
		value_write_name(&out, span_of(items[i]->kind));
		value_write(&out, items[i]->priority_group);
		value_write(&out, items[i]->weight);
	}
	return value_finish(&out, &work_plan_type);
}

void *
work_plan_open(const void *stored)
{
	WorkPlan *plan = work_plan_new();
	const char *next = (const char *) stored + sizeof(DigestedHeader);

	value_read(next, plan->frozen);
	while (next < value_end(stored))
	{
		WorkItem item;

		CHECK_FOR_INTERRUPTS();
		value_read(next, item.step);
		item.id = value_read_name(&next).data;
		item.algorithm = value_read_name(&next).data;
		item.kind = value_read_name(&next).data;
		value_read(next, item.priority_group);
		value_read(next, item.weight);
		work_plan_add(plan, &item);
	}
	return plan;
}

WorkItem *
work_find(const WorkPlan *plan, const char *id, const char *algorithm)
{
	const NameEntry *entry = name_table_find(&plan->items, key_of(id, algorithm));

	return entry ? name_payload(&plan->items, entry) : NULL;
}

WorkItem *
work_require(const WorkPlan *plan, const char *id, const char *algorithm)
{
	WorkItem *item = work_find(plan, id, algorithm);

	if (item == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("item \"%s\" of algorithm \"%s\" is not in the plan", id, algorithm),
				errhint("work_items(plan) lists them."));
	return item;
}

void
work_plan_must_be_open(const WorkPlan *plan, const char *action)
{
	if (plan->frozen)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("cannot %s: the plan is frozen", action),
				errhint("A frozen plan can only be consumed."));
}

double
work_part(const WorkItem *item, WorkScope scope, double whole)
{
	return item->weight == 0
			   ? 0
			   : proportion(whole, (double) item->weight, (double) *item->totals[scope]);
}

static void
read_item(const JsonNode *record, void *plan)
{
	enum
	{
		STEP,
		ID,
		ALGORITHM,
		KIND,
		GROUP,
		WEIGHT,
		KEYS
	};
	static const char *const keys[] = {"step",			 "id",	   "algorithm", "kind",
									   "priority_group", "weight", NULL};
	const JsonNode *members[KEYS];

	json_members(record, keys, KEYS, members);
	work_plan_add(plan, &(WorkItem){json_integer(members[STEP]), json_string(members[ID]),
									json_string(members[ALGORITHM]), json_string(members[KIND]),
									json_integer(members[GROUP]), json_integer(members[WEIGHT])});
}

static void *
parse_plan(const char *text)
{
	WorkPlan *plan = work_plan_new();
	const JsonNode *members[2];

	json_members(json_parse_records(text, work_plan_type.name, "items", read_item, plan),
				 (const char *[]){"items", "frozen", NULL}, 1, members);
	json_expect(members[0], JSON_ARRAY);
	plan->frozen = json_flag(members[1]);
	return work_plan_store(plan, NULL);
}

static void
print_plan(StringInfo out, const void *stored)
{
	const WorkPlan *plan = work_plan_open(stored);

	appendStringInfo(out, "{\"frozen\":%s,\"items\":[", plan->frozen ? "true" : "false");
	for (int i = 0; i < plan->items.entries.count; i++)
	{
		const WorkItem *item = work_item(plan, i);

		json_write_open(out, NULL, '{');
		json_write_integer(out, "step", item->step);
		json_write_string(out, "id", item->id);
		json_write_string(out, "algorithm", item->algorithm);
		json_write_string(out, "kind", item->kind);
		json_write_integer(out, "priority_group", item->priority_group);
		json_write_integer(out, "weight", item->weight);
		appendStringInfoChar(out, '}');
	}
	appendStringInfoString(out, "]}");
}

const ValueType work_plan_type = {"work_plan", 1, parse_plan, print_plan, .digested = true};
