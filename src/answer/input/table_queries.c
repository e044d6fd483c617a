/* Running a query over a user's table, with the caller's rights, and only if it sees all rows. */
#include "answer/input/tables.h"

#include "executor/spi.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/plancache.h"

#include "common/encoding_sql.h"
#include "read/reader_sql.h"

static bool
may_hide_rows(const RangeTblEntry *entry)
{
	ListCell *policy;

	foreach(policy, entry->securityQuals)
	{
		const Const *passes = (Const *) eval_const_expressions(NULL, lfirst(policy));

		if (!IsA(passes, Const) || passes->constisnull || !DatumGetBool(passes->constvalue))
			return true;
	}
	return false;
}

/* Views are open by now, so this finds a table below one too. */
static bool
find_guarded_table(Node *node, void *found)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, find_guarded_table, found,
								 QTW_EXAMINE_RTES_BEFORE);
	if (!IsA(node, RangeTblEntry))
		return expression_tree_walker(node, find_guarded_table, found);
	*(Oid *) found = ((RangeTblEntry *) node)->relid;
	return may_hide_rows((RangeTblEntry *) node);
}

/* Even a share's own figures rest on all jobs: its pledge, its rank, and what it is entitled to. */
static const CachedPlanSource *
check_row_security(const UserTable *table, SPIPlanPtr plan)
{
	const CachedPlanSource *source = linitial(SPI_plan_get_plan_sources(plan));
	Oid guarded;

	if (find_guarded_table((Node *) source->query_list, &guarded))
		ereport(
			ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("row security may hide rows of %s from you, and the figures need all of them",
				   get_rel_name(guarded)),
			errhint(
				"A view or a SECURITY DEFINER function that sees all of %s can give you your own rows of the answer.",
				table->name));
	return source;
}

typedef struct RowReceiver
{
	DestReceiver receiver;
	MemoryContext of_row;
	RowVisitor visit;
	void *state;
} RowReceiver;

static bool
receive_row(TupleTableSlot *row, DestReceiver *receiver)
{
	const RowReceiver *rows = (RowReceiver *) receiver;
	MemoryContext caller = MemoryContextSwitchTo(rows->of_row);

	slot_getallattrs(row);
	rows->visit(row, rows->state);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(rows->of_row);
	return true;
}

static void
run_query(const UserTable *table, const char *sql, RowVisitor visit, void *state)
{
	RowReceiver rows = {*None_Receiver, scratch_context(), visit, state};
	SPIExecuteOptions how = {.read_only = true, .dest = &rows.receiver};

	rows.receiver.receiveSlot = receive_row;
	SPI_connect();

	SPIPlanPtr plan = SPI_prepare_cursor(sql, 0, NULL, CURSOR_OPT_PARALLEL_OK);

	int settings = NewGUCNestLevel();

	/* Then the server refuses a policy that only shows later, within a function. */
	if (!check_row_security(table, plan)->dependsOnRLS)
		set_config_option("row_security", "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true,
						  0, false);
	if (SPI_execute_plan_extended(plan, &how) < 0)
		elog(ERROR, "could not read %s", table->name);
	AtEOXact_GUC(true, settings);
	SPI_finish();
	MemoryContextDelete(rows.of_row);
}

/* The query is not the user's, so its line goes from the context. Raising the error anew adds the callers' again. */
static void
raise_without_query(ErrorData *error, const char *sql)
{
	char *line = error->context ? strstr(error->context, sql) : NULL;

	if (line == NULL)
		ReThrowError(error);
	while (line > error->context && *line != '\n')
		line--;
	*line = '\0';
	if (line == error->context)
		error->context = NULL;
	ThrowErrorData(error);
}

void
user_table_query(const UserTable *table, const char *sql, RowVisitor visit, void *state)
{
	MemoryContext caller = CurrentMemoryContext;

	PG_TRY();
	{
		run_query(table, sql, visit, state);
	}
	PG_CATCH();
	{
		raise_without_query(take_error(caller), sql);
	}
	PG_END_TRY();
}

const char *
slot_text(const TupleTableSlot *row, int column)
{
	return row->tts_isnull[column] ? NULL : TextDatumGetCString(row->tts_values[column]);
}

const char *
valid_within(Period period)
{
	return psprintf("(coalesce(valid_to, 'infinity') OPERATOR(pg_catalog.>) '%s' AND"
					" coalesce(valid_from, '-infinity') OPERATOR(pg_catalog.<) '%s')",
					time_text(Max(period.start, EARLIEST_TIME)),
					time_text(Min(period.end, LATEST_TIME)));
}

/* Whatever a table's numbers are, the server prints them with a point. */
Reader *
user_table_reader(const UserTable *table, const ReadOptions *reading)
{
	Reader *reader = reader_new(reading);
	const char **headings = new_array(const char *, table->columns.count);

	for (int i = 0; i < table->columns.count; i++)
		headings[i] = span_copy(utf8_from_server(span_of(table->columns.items[i])));
	reader->options.columns = (Strings){headings, table->columns.count};
	reader->format = reader->options.format = format_named("csv");
	reader->table_rows = palloc0(sizeof(TableRows));
	reader->cells.evidence |= SHOWS_ALL | SHOWS_DECIMAL_POINT;
	return reader;
}

static void
keep_cells(TupleTableSlot *row, void *state)
{
	TableRows *rows = state;
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(rows));

	for (int i = 0; i < row->tts_nvalid; i++)
	{
		const char *cell = row->tts_isnull[i] ? "" : TextDatumGetCString(row->tts_values[i]);

		*vector_push(rows->cells) = utf8_from_server(span_of(cell));
	}
	MemoryContextSwitchTo(caller);
}

static const char *
query_of_cells(const UserTable *table, const UserTable *from)
{
	StringInfoData sql;

	initStringInfo(&sql);
	for (int i = 0; i < table->columns.count; i++)
		appendStringInfo(&sql,
						 type_is_array(table->types.items[i])
							 ? "%spg_catalog.array_to_string(%s, ',')"
							 : "%s%s::pg_catalog.text",
						 i > 0 ? ", " : "", quote_identifier(table->columns.items[i]));
	return psprintf("SELECT %s FROM %s", sql.data, from->sql);
}

Reader *
user_table_read(const UserTable *table, const UserTable *more, const ReadOptions *reading,
				FileReader read, void *result)
{
	Reader *reader = user_table_reader(table, reading);

	user_table_query(table, query_of_cells(table, table), keep_cells, reader->table_rows);
	if (more)
		user_table_query(more, query_of_cells(table, more), keep_cells, reader->table_rows);
	reader_run(reader, read, &(FileCall){.result = result});
	warn_of_notes(reader);
	return reader;
}
