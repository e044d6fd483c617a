#include "answer/load.h"

#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "commands/comment.h"
#include "executor/spi.h"
#include "nodes/makefuncs.h"
#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

/* The key of an advisory lock. */
#define CREATION_LOCK "7377293604573309298"

Rows *
fresh_new(const char *const *names, const Oid *types, int count)
{
	TupleDesc columns = CreateTemplateTupleDesc(count);

	for (int i = 0; i < count; i++)
		TupleDescInitEntry(columns, (AttrNumber) (i + 1), names[i], types[i], -1, 0);
	return rows_new(columns);
}

void
fresh_end(Rows *fresh)
{
	tuplestore_end(fresh->result->setResult);
}

Jsonb *
jsonb_of(Span text)
{
	return DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(span_copy(text))));
}

static void
register_fresh(Rows *fresh)
{
	EphemeralNamedRelation relation = palloc0(sizeof(EphemeralNamedRelationData));

	relation->md.name = pstrdup("fresh");
	relation->md.tupdesc = fresh->result->setDesc;
	relation->md.enrtype = ENR_NAMED_TUPLESTORE;
	relation->md.enrtuples = (double) tuplestore_tuple_count(fresh->result->setResult);
	relation->reldata = fresh->result->setResult;
	SPI_register_relation(relation);
}

/* The visitor runs in the caller's memory context. */
int64
store_query(Rows *fresh, const char *sql, RowVisitor visit, void *state)
{
	MemoryContext caller = CurrentMemoryContext;

	SPI_connect();
	if (fresh)
		register_fresh(fresh);
	if (SPI_execute(sql, false, 0) < 0)
		elog(ERROR, "could not run %s", sql);

	int64 count = (int64) SPI_processed;
	const SPITupleTable *found = SPI_tuptable;
	TupleTableSlot *row = visit ? MakeSingleTupleTableSlot(found->tupdesc, &TTSOpsHeapTuple) : NULL;

	MemoryContextSwitchTo(caller);
	for (int64 i = 0; visit && i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		slot_getallattrs(ExecStoreHeapTuple(found->vals[i], row, false));
		visit(row, state);
	}
	SPI_finish();
	return count;
}

static void
keep_time(TupleTableSlot *row, void *time)
{
	if (!row->tts_isnull[0])
		*(TimestampTz *) time = DatumGetTimestampTz(row->tts_values[0]);
}

TimestampTz
store_time(const char *sql)
{
	TimestampTz time = DT_NOBEGIN;

	store_query(NULL, psprintf("SELECT (%s)::pg_catalog.timestamptz", sql), keep_time, &time);
	return time;
}

const char *
time_literal(TimestampTz time)
{
	return psprintf("'%s'::pg_catalog.timestamptz",
					TIMESTAMP_NOT_FINITE(time) ? timestamptz_to_str(time) : time_text(time));
}

/* A load that waited for its turn is not earlier than the one that it waited for. */
TimestampTz
load_time(const Question *question)
{
	return option_given(question, OPTION_NOW) || site_is_given(question) ? question->now
																		 : GetCurrentTimestamp();
}

void
lock_creation(void)
{
	store_run(NULL, "SELECT pg_catalog.pg_advisory_xact_lock(" CREATION_LOCK ")");
}

void
lock_table(const UserTable *table)
{
	store_run(NULL, "LOCK TABLE %s IN SHARE ROW EXCLUSIVE MODE", table->sql);
}

const char *
table_comment(const UserTable *table)
{
	const char *comment = GetComment(table->oid, RelationRelationId, 0);

	return comment ? comment : "";
}

void
table_set_comment(const UserTable *table, const char *comment)
{
	if (strcmp(table_comment(table), comment) != 0)
		store_run(NULL, "COMMENT ON TABLE %s IS %s", table->sql, quote_literal_cstr(comment));
}

static UserTable *
create_in(Oid schema, const char *name, const char *columns, const char *comment)
{
	char *own = pstrdup(name);

	truncate_identifier(own, (int) strlen(own), false);
	store_run(NULL, "CREATE TABLE %s (%s)",
			  quote_qualified_identifier(get_namespace_name(schema), own), columns);

	UserTable *table = user_table_of(get_relname_relid(own, schema), NULL);

	table_set_comment(table, comment);
	return table;
}

/* What comes before a dot is the name of a schema, if there is one of that name. */
UserTable *
table_create(const Question *question, OptionId id, const char *columns, const char *comment)
{
	const char *whole = option(question, id), *name = whole;
	Oid schema = InvalidOid;

	for (const char *dot = strchr(whole, '.'); dot; dot = strchr(dot + 1, '.'))
		if (OidIsValid(get_namespace_oid(pnstrdup(whole, dot - whole), true)))
		{
			schema = get_namespace_oid(pnstrdup(whole, dot - whole), false);
			name = dot + 1;
		}
	if (!OidIsValid(schema))
		schema = RangeVarGetCreationNamespace(makeRangeVar(NULL, pstrdup(name), -1));

	UserTable *table = create_in(schema, name, columns, comment);

	table->name = whole;
	return table;
}

UserTable *
table_create_beside(const UserTable *table, OptionId id, const char *suffix, const char *what,
					const char *columns, const char *comment)
{
	const char *name = psprintf("%s%s", get_rel_name(table->oid), suffix);
	const char *flag = options_name(&(Options){.by_command = true}, id);
	Oid schema = get_rel_namespace(table->oid);

	if (strlen(name) >= NAMEDATALEN)
		refuse("the name %s is too long to add %s to. Give a shorter one with %s.", table->name,
			   suffix, flag);
	if (OidIsValid(get_relname_relid(name, schema)))
		refuse(
			"%s of %s would go to %s, which exists already. Rename or drop it, or name another table with %s.",
			what, table->name, name, flag);
	return create_in(schema, name, columns, comment);
}

static const char *
list_columns(const Rows *fresh, uint32 columns, const char *prefix, bool with_types)
{
	TupleDesc all = fresh->result->setDesc;
	StringInfoData list;

	initStringInfo(&list);
	for (int i = 0; i < all->natts; i++)
	{
		const FormData_pg_attribute *column = TupleDescAttr(all, i);

		if (!(columns & (uint32) 1 << i))
			continue;
		appendStringInfo(&list, "%s%s%s", list.len > 0 ? ", " : "", prefix,
						 quote_identifier(NameStr(column->attname)));
		if (with_types)
			appendStringInfo(&list, "::%s", format_type_be_qualified(column->atttypid));
	}
	return list.data;
}

const char *
column_names(const Rows *fresh, uint32 columns, const char *prefix)
{
	return list_columns(fresh, columns, prefix, false);
}

/* By their bytes, which needs no operator of the search path. */
const char *
rows_differ(const Rows *fresh, uint32 columns)
{
	return psprintf("pg_catalog.record_image_ne(ROW(%s), ROW(%s))",
					list_columns(fresh, columns, "t.", true), column_names(fresh, columns, "f."));
}

int64
table_replace(const UserTable *table, Rows *fresh, const char *same)
{
	const char *names = column_names(fresh, EVERY_COLUMN, "");
	int64 count =
		store_run(fresh, "DELETE FROM %s t WHERE NOT EXISTS (SELECT FROM fresh f WHERE %s)",
				  table->sql, same);

	count += store_run(fresh, "UPDATE %s t SET (%s) = ROW(f.*) FROM fresh f WHERE %s AND %s",
					   table->sql, names, same, rows_differ(fresh, EVERY_COLUMN));
	count += store_run(
		fresh,
		"INSERT INTO %s (%s) SELECT * FROM fresh f WHERE NOT EXISTS (SELECT FROM %s t WHERE %s)",
		table->sql, names, table->sql, same);
	fresh_end(fresh);
	return count;
}
