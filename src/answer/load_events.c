/* A site's events and reservations replace what the table has of the same time. */
#include "answer/load.h"

#include "catalog/pg_type.h"

#include "answer/input/node_events.h"

#define BEFORE " OPERATOR(pg_catalog.<) "
#define STARTS "coalesce(valid_from, '-infinity')"
#define ENDS "coalesce(valid_to, 'infinity')"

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
fresh_events(const Question *question, const NodeEvents *events, Period window)
{
	Rows *rows =
		fresh_new(event_columns,
				  (Oid[]){TEXTOID, TEXTOID, TEXTOID, our_type(question, resources_type.name),
						  TEXTARRAYOID, TIMESTAMPTZOID, TIMESTAMPTZOID, FLOAT8OID, TEXTOID},
				  EVENT_COLUMNS);

	for_each_event(event, events)
	{
		Period during = period_overlap(event->during, window);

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
cut_out(const UserTable *table, Period window)
{
	const char *start = window.start == DT_NOBEGIN ? "'-infinity'" : time_literal(window.start);
	const char *end = window.end == DT_NOEND ? "'infinity'" : time_literal(window.end);

	store_run(
		NULL,
		"INSERT INTO %s (kind, name, nodes, resources, shares, unused, id, valid_from, valid_to)"
		" SELECT kind, name, nodes, resources, shares, unused, id, %s, valid_to FROM %s"
		" WHERE " STARTS BEFORE "%s AND %s" BEFORE ENDS,
		table->sql, end, table->sql, end, end);
	store_run(NULL, "UPDATE %s SET valid_to = %s WHERE " STARTS BEFORE "%s AND %s" BEFORE ENDS,
			  table->sql, start, start, start);
	store_run(NULL, "DELETE FROM %s WHERE " STARTS BEFORE "%s AND %s" BEFORE ENDS, table->sql, end,
			  start);
}

/* The latest listing also tells what still lasts. */
static Period
window_told(const Question *question, const NodeEvents *events, bool is_latest)
{
	TimestampTz ends[2] = {DT_NOBEGIN, question->now};
	TimestampTz now = question->now;

	file_times(question, FILE_TIME, &now, 1);
	if (!file_times(question, FILE_WINDOW, ends, lengthof(ends)))
		for (int i = events->list.count - 1; i >= 0; i--)
			if (events->list.items[i].during.start != DT_NOBEGIN)
				ends[0] = events->list.items[i].during.start;
	return (Period){ends[0], is_latest && ends[1] >= now ? DT_NOEND : ends[1]};
}

void
store_events(Question *question, bool is_latest)
{
	const UserTable *nodes = user_table_find(question, OPTION_NODES_TABLE);
	const NodeEvents *events = nodes && question->files->pile
								   ? events_of_site(question, pile_inputs(question->files->pile))
								   : NULL;

	if (events == NULL)
		return;

	Period window = window_told(question, events, is_latest);

	if (period_is_empty(window))
		return;

	const UserTable *table = open_table(question, nodes);
	Rows *fresh = fresh_events(question, events, window);

	cut_out(table, window);
	store_run(fresh, "INSERT INTO %s (%s) SELECT * FROM fresh", table->sql,
			  column_names(fresh, PG_UINT32_MAX, ""));
	fresh_end(fresh);
}
