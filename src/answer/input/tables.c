/* Finding a user's table and its columns. table_queries.c reads it. */
#include "answer/input/tables.h"

#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "rewrite/rewriteHandler.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"
#include "utils/varlena.h"

static Oid
find_relation(const char *schema, const char *name)
{
	return RangeVarGetRelid(makeRangeVar(unconstify(char *, schema), unconstify(char *, name), -1),
							AccessShareLock, true);
}

/* By its name as that is spelt, with or without a schema, or else as SQL would read it. */
static Oid
relation_named(const char *name)
{
	Oid found = find_relation(NULL, name);
	List *parts;

	for (const char *dot = strchr(name, '.'); dot && !OidIsValid(found); dot = strchr(dot + 1, '.'))
		found = find_relation(pnstrdup(name, dot - name), dot + 1);
	if (OidIsValid(found) || !SplitIdentifierString(pstrdup(name), '.', &parts))
		return found;
	if (list_length(parts) == 1)
		return find_relation(NULL, linitial(parts));
	return list_length(parts) == 2 ? find_relation(linitial(parts), lsecond(parts)) : InvalidOid;
}

/* To pass over one of these would change the figures, so it is better that the query fails. Use is then not measured. */
static bool
bears_on_figures(const char *column)
{
	static const Role harmless[] = {ROLE_ID, ROLE_JOB_ID, ROLE_JOB_NAME, ROLE_CLUSTER,
									ROLE_SUBMITTED};
	static const RoleChoices none = {0};
	Span heading = span_of(column);

	if (span_is(heading, "raw_id") || span_is(heading, "tasks") || span_is(heading, "details"))
		return true;
	for (size_t i = 0; i < lengthof(harmless); i++)
		if (role_find(harmless[i], &heading, 1, &none) >= 0)
			return false;
	for (Role role = 0; role < ROLES; role++)
		if (role_infos[role].subject != SUBJECT_PRICES && !(USE_ROLES & ROLE_BIT(role)) &&
			role_find(role, &heading, 1, &none) >= 0)
			return true;
	return false;
}

/* If the caller may read no column, the query says so. */
static bool
is_passed_over(Oid table, const FormData_pg_attribute *column)
{
	return pg_class_aclcheck(table, GetUserId(), ACL_SELECT) != ACLCHECK_OK &&
		   pg_attribute_aclcheck_all(table, GetUserId(), ACL_SELECT, ACLMASK_ANY) == ACLCHECK_OK &&
		   pg_attribute_aclcheck(table, column->attnum, GetUserId(), ACL_SELECT) != ACLCHECK_OK &&
		   !bears_on_figures(NameStr(column->attname));
}

UserTable *
user_table_of(Oid oid, const char *name)
{
	Relation relation = try_relation_open(oid, AccessShareLock);

	if (relation == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("there is no table with the OID %u", oid));

	UserTable *table = palloc0(sizeof(UserTable));
	TupleDesc columns = RelationGetDescr(relation);

	table->oid = oid;
	table->name = name ? name : pstrdup(RelationGetRelationName(relation));
	table->sql = quote_qualified_identifier(get_namespace_name(RelationGetNamespace(relation)),
											RelationGetRelationName(relation));
	for (int i = 0; i < columns->natts; i++)
	{
		const FormData_pg_attribute *column = TupleDescAttr(columns, i);

		if (column->attisdropped || is_passed_over(oid, column))
			continue;
		*vector_push(table->columns) = pstrdup(NameStr(column->attname));
		*vector_push(table->types) = getBaseType(column->atttypid);
	}
	relation_close(relation, NoLock);
	return table;
}

UserTable *
user_table_find(const Question *question, OptionId id)
{
	Oid oid = question->tables[id];

	if (OidIsValid(oid))
		return user_table_of(oid, option(question, id));
	oid = relation_named(option(question, id));

	/* Temporary tables come first on any search path, and a view of the caller's would run with the definer's rights. */
	if (OidIsValid(oid) && InLocalUserIdChange() && isAnyTempNamespace(get_rel_namespace(oid)))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("a SECURITY DEFINER function does not take the temporary \"%s\" by its name",
					   option(question, id)));
	return OidIsValid(oid) ? user_table_of(oid, option(question, id)) : NULL;
}

UserTable *
user_table_require(const Question *question, OptionId id)
{
	UserTable *table = user_table_find(question, id);
	const char *usual = options_value(&(Options){0}, id);

	if (table)
		return table;

	const char *advice = question->options.by_command
							 ? psprintf("--%s-table, or a file with --%s", usual, usual)
							 : psprintf("%s => 'NAME'", usual);

	ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
			errmsg("there is no table or view \"%s\". Name one with %s.", option(question, id),
				   advice));
}

bool
is_kept_by_load(Oid table)
{
	return OidIsValid(table) && OidIsValid(get_relation_constraint_oid(table, LOAD_MARK, true));
}

UserTable *
user_table_beside(const UserTable *table, const char *suffix)
{
	const char *name = psprintf("%s%s", get_rel_name(table->oid), suffix);
	Oid found = strlen(name) < NAMEDATALEN ? get_relname_relid(name, get_rel_namespace(table->oid))
										   : InvalidOid;

	return is_kept_by_load(found) ? user_table_of(found, NULL) : NULL;
}

UserTable *
user_table_after(const Question *question, OptionId id, const char *suffix)
{
	const UserTable *first = user_table_find(question, id);
	const UserTable *jobs =
		option_given(question, id) ? NULL : user_table_find(question, OPTION_JOBS_TABLE);
	const char *name =
		psprintf("%s%s", first ? get_rel_name(first->oid) : option(question, id), suffix);

	if (strlen(name) >= NAMEDATALEN)
		return NULL;

	Oid found = jobs ? get_relname_relid(name, get_rel_namespace(jobs->oid)) : InvalidOid;

	if (!OidIsValid(found))
		found = first ? get_relname_relid(name, get_rel_namespace(first->oid))
					  : find_relation(NULL, name);
	if (!OidIsValid(found) ||
		(InLocalUserIdChange() && isAnyTempNamespace(get_rel_namespace(found))))
		return NULL;
	return user_table_of(found, NULL);
}

bool
may_read_or_tell(Question *question, const UserTable *table, const char *what)
{
	if (pg_class_aclcheck(table->oid, GetUserId(), ACL_SELECT) == ACLCHECK_OK)
		return true;
	caveat(
		question,
		"you may not read %s, so this answer lacks %s. The table's owner can grant SELECT on it.",
		table->name, what);
	return false;
}

int
user_table_column(const UserTable *table, const char *name)
{
	int position = table->columns.count - 1;

	while (position >= 0 && strcmp(table->columns.items[position], name) != 0)
		position--;
	return position;
}

const char *
user_table_column_of_type(const UserTable *table, Oid type, bool *has_several)
{
	const char *found = NULL;

	*has_several = false;
	for (int i = 0; i < table->columns.count; i++)
	{
		if (table->types.items[i] != type)
			continue;
		*has_several = found != NULL;
		found = table->columns.items[i];
	}
	return found;
}

const char *
our_name(const Question *question, const char *name)
{
	return quote_qualified_identifier(get_namespace_name(question->schema), name);
}

Oid
our_type(const Question *question, const char *name)
{
	return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum(name),
						   ObjectIdGetDatum(question->schema));
}

/* `seen` has the tables and views that were looked at. Before PostgreSQL 16 a view's query lists the view itself. */
static bool
find_foreign_table(Node *node, void *seen)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, find_foreign_table, seen, QTW_EXAMINE_RTES_BEFORE);
	if (!IsA(node, RangeTblEntry))
		return expression_tree_walker(node, find_foreign_table, seen);

	Oid oid = ((RangeTblEntry *) node)->relid;
	bool found = false;
	ListCell *part;

	if (!OidIsValid(oid) || list_member_oid(*(List **) seen, oid))
		return false;
	*(List **) seen = lappend_oid(*(List **) seen, oid);
	if (get_rel_relkind(oid) == RELKIND_VIEW)
	{
		Relation view = relation_open(oid, AccessShareLock);

		found = find_foreign_table((Node *) get_view_query(view), seen);
		relation_close(view, NoLock);
		return found;
	}

	List *parts = find_all_inheritors(oid, NoLock, NULL);

	foreach(part, parts)
		found |= get_rel_relkind(lfirst_oid(part)) == RELKIND_FOREIGN_TABLE;
	return found;
}

bool
reads_foreign_table(Oid table)
{
	RangeTblEntry *entry = makeNode(RangeTblEntry);
	List *seen = NIL;

	entry->relid = table;
	return find_foreign_table((Node *) entry, &seen);
}
