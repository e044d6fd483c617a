/* A site's events and reservations replace what the table has of the same time. */
#include "answer/load.h"

#include "catalog/pg_type.h"

#include "answer/input/node_events.h"

#define BEFORE " OPERATOR(pg_catalog.<) "
#define STARTS "coalesce(valid_from, '-infinity')"
#define ENDS "coalesce(valid_to, 'infinity')"

/* What still lasts is taken to do so for this long, as jobs are that sacct tells of after the site's time. */
#define GRACE USECS_PER_HOUR

#define IS_RESERVATION "kind" EQUALS "ANY ('{maintenance,reservation,unclear}')"

static const UserTable *
open_table(const Question *question, const UserTable *nodes)
{
	const UserTable *table = user_table_beside(nodes, EVENTS_SUFFIX);

	if (table)
		return table;
	return table_create_beside(
		nodes, OPTION_NODES_TABLE, EVENTS_SUFFIX, "the events",
		psprintf(
			"kind pg_catalog.text NOT NULL, name pg_catalog.text, nodes pg_catalog.text, resources %s,"
			" shares pg_catalog.text[], unused pg_catalog.float8, id pg_catalog.text, " VALIDITY_COLUMNS,
			our_name(question, resources_type.name)),
		"The cluster's size, outages and reservations over time, which fairshare load keeps");
}

static Rows *
fresh_events(const Question *question, const NodeEvents *events, Period of_nodes,
			 Period of_reservations)
{
	Rows *rows =
		fresh_new(event_columns,
				  (Oid[]){TEXTOID, TEXTOID, TEXTOID, our_type(question, resources_type.name),
						  TEXTARRAYOID, TIMESTAMPTZOID, TIMESTAMPTZOID, FLOAT8OID, TEXTOID},
				  EVENT_COLUMNS);

	for_each_event(event, events)
	{
		Period during = period_overlap(
			event->during, event->kind >= EVENT_MAINTENANCE ? of_reservations : of_nodes);

		if (period_is_empty(during))
			continue;
		rows_text(rows, event_kind_names[event->kind]);
		rows_text(rows, event->name);
		rows_text(rows, event->nodes);
		rows_value(rows,
				   event->resources ? resources_pack(event->resources, &resources_type) : NULL);
		rows_text_array(rows, event->shares.items, event->shares.count);
		rows_time(rows, during.start);
		rows_time(rows, during.end);
		rows_float(rows, event->unused);
		rows_text(rows, event->id);
		rows_emit(rows);
	}
	return rows;
}

/* A row that reaches beyond the window keeps its parts outside. */
static void
cut_out(const UserTable *table, const char *kinds, Period window)
{
	const char *start = window.start == DT_NOBEGIN ? "'-infinity'" : time_literal(window.start);
	const char *end = time_literal(window.end);

	if (period_is_empty(window))
		return;
	store_run(
		NULL,
		"INSERT INTO %s (kind, name, nodes, resources, shares, unused, id, valid_from, valid_to)"
		" SELECT kind, name, nodes, resources, shares, unused, id, %s, valid_to FROM %s"
		" WHERE %s AND " STARTS BEFORE "%s AND %s" BEFORE ENDS,
		table->sql, end, table->sql, kinds, end, end);
	store_run(NULL,
			  "UPDATE %s SET valid_to = %s WHERE %s AND " STARTS BEFORE "%s AND %s" BEFORE ENDS,
			  table->sql, start, kinds, start, start);
	store_run(NULL, "DELETE FROM %s WHERE %s AND " STARTS BEFORE "%s AND %s" BEFORE ENDS,
			  table->sql, kinds, end, start);
}

/* Up to when the table knows what happened. */
static TimestampTz
known_until(const UserTable *table)
{
	TimestampTz last = store_time(psprintf(
		"SELECT pg_catalog.max(valid_to) FROM %s WHERE kind" EQUALS "'cluster'", table->sql));

	return last == DT_NOBEGIN ? last : last - GRACE;
}

/* Only a listing that is known to be whole replaces what is kept. */
void
store_events(Question *question, bool is_latest)
{
	const UserTable *nodes = user_table_find(question, OPTION_NODES_TABLE);
	const NodeEvents *events = nodes && question->files->pile
								   ? events_of_site(question, pile_inputs(question->files->pile))
								   : NULL;

	if (events == NULL)
		return;

	const UserTable *table = open_table(question, nodes);
	TimestampTz known = known_until(table), now = question->now;

	input_time_known(question, &now);

	Period of_nodes =
		file_of(question, FILE_WINDOW) ? window_known(question, ALL_TIME) : (Period){known, now};

	if (is_latest && of_nodes.end >= now)
		of_nodes.end = now + GRACE;

	Period of_reservations = of_nodes;

	for_each_event(event, events)
	{
		if (event->kind == EVENT_UNCLEAR)
			of_reservations.start = Max(of_nodes.start, known);
	}

	Rows *fresh = fresh_events(question, events, of_nodes, of_reservations);

	cut_out(table, "NOT " IS_RESERVATION, of_nodes);
	cut_out(table, IS_RESERVATION, of_reservations);
	store_run(fresh, "INSERT INTO %s (%s) SELECT * FROM fresh", table->sql,
			  column_names(fresh, EVERY_COLUMN, ""));
	fresh_end(fresh);
}
