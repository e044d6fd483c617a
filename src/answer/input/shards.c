/*
 * postgres_fdw sends a server only a whole aggregate, and the planner offers it one only for each group of
 * a partition key. So we offer it ourselves, as the plan is made. The query still names only the user's
 * table, so rights, row security, user mappings and pruning are the server's own.
 */
#include "answer/input/shards.h"

#include "foreign/fdwapi.h"
#include "optimizer/appendinfo.h"
#include "optimizer/pathnode.h"
#include "optimizer/planner.h"
#include "optimizer/prep.h"
#include "optimizer/tlist.h"

/* The name of the column by which the planner's hook knows our query. */
#define BY_SHARD "fairshare: a row for each shard"

static create_upper_paths_hook_type earlier_hook;

/* Anyone may use that name, so the rest is checked too. */
static bool
asks_by_shard(const Query *query)
{
	const TargetEntry *column =
		list_length(query->targetList) == 1 ? linitial(query->targetList) : NULL;

	return column && column->resname && strcmp(column->resname, BY_SHARD) == 0 &&
		   IsA(column->expr, Aggref) && !((Aggref *) column->expr)->aggorder &&
		   !((Aggref *) column->expr)->aggdistinct && !query->groupClause && !query->groupingSets &&
		   !query->havingQual;
}

/* Expressions of the topmost table, as those of a part of it. */
static List *
as_of_part(PlannerInfo *root, List *expressions, Index part)
{
	AppendRelInfo *link = root->append_rel_array ? root->append_rel_array[part] : NULL;

	if (link == NULL)
		return expressions;
	return (List *) adjust_appendrel_attrs(
		root, (Node *) as_of_part(root, expressions, link->parent_relid), 1, &link);
}

/* The path by which that table's server makes the aggregate, whatever it is thought to cost; or NULL. */
static Path *
remote_aggregate(PlannerInfo *root, RelOptInfo *table, PathTarget *target, void *extra)
{
	if (!IS_SIMPLE_REL(table) || IS_DUMMY_REL(table) || !table->fdwroutine ||
		!table->fdwroutine->GetForeignUpperPaths)
		return NULL;

	RelOptInfo *result = makeNode(RelOptInfo);

	result->reloptkind = RELOPT_OTHER_UPPER_REL;
	result->relids = table->relids;
	result->reltarget = copy_pathtarget(target);
	result->reltarget->exprs = as_of_part(root, target->exprs, table->relid);
	result->serverid = table->serverid;
	result->userid = table->userid;
	result->useridiscurrent = table->useridiscurrent;
	result->fdwroutine = table->fdwroutine;
	table->fdwroutine->GetForeignUpperPaths(root, UPPERREL_GROUP_AGG, table, result, extra);
	return result->pathlist ? linitial(result->pathlist) : NULL;
}

/* Take the parts whose servers make the aggregate out of the scan, and return their paths. */
static List *
take_shards(PlannerInfo *root, AppendPath *scan, PathTarget *target, void *extra)
{
	List *shards = NIL, *others = NIL;
	ListCell *part;

	foreach(part, scan->subpaths)
	{
		Path *shard = remote_aggregate(root, ((Path *) lfirst(part))->parent, target, extra);

		if (shard)
			shards = lappend(shards, shard);
		else
			others = lappend(others, lfirst(part));
	}
	scan->subpaths = others;
	scan->first_partial_path = list_length(others);
	return shards;
}

static void
plan_by_shard(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input, RelOptInfo *output,
			  void *extra)
{
	if (earlier_hook)
		earlier_hook(root, stage, input, output, extra);
	if (stage != UPPERREL_GROUP_AGG || output->reloptkind != RELOPT_UPPER_REL ||
		!asks_by_shard(root->parse))
		return;

	PathTarget *target = output->reltarget;
	Path *rows = input->cheapest_total_path;
	Path *scan = IsA(rows, ProjectionPath) ? ((ProjectionPath *) rows)->subpath : rows;
	Path *whole = remote_aggregate(root, input, target, extra);
	List *parts = whole ? list_make1(whole) : NIL;
	AggClauseCosts costs = {0};

	if (!whole && IsA(scan, AppendPath))
		parts = take_shards(root, (AppendPath *) scan, target, extra);
	if (parts == NIL)
		return;

	get_agg_clause_costs(root, AGGSPLIT_SIMPLE, &costs);
	if (!whole && ((AppendPath *) scan)->subpaths)
		parts = lappend(parts, create_agg_path(root, output, rows, target, AGG_PLAIN,
											   AGGSPLIT_SIMPLE, NIL, NIL, &costs, 1));
	output->pathlist =
		list_make1(create_append_path(root, output, parts, NIL, NIL, NULL, 0, false, -1));
}

const char *
query_by_shard(const char *aggregate, const char *table, const char *condition)
{
	static bool is_hooked;

	if (!is_hooked)
	{
		earlier_hook = create_upper_paths_hook;
		create_upper_paths_hook = plan_by_shard;
		is_hooked = true;
	}
	return psprintf("SELECT %s AS \"" BY_SHARD "\" FROM %s WHERE %s", aggregate, table, condition);
}
