/* resource_report, resource_entitlements and resource_check. */
#include "share/share_sql.h"

#include "share/drf/claims.h"
#include "share/drf/standing.h"
#include "share/alerts.h"

/* The tree, the usage and the capacity are the first arguments. */
static Books
argument_books(FunctionCallInfo fcinfo, const JobStates *states, BooksPurpose purpose)
{
	const ShareResources *usage = value_from_datum(PG_GETARG_DATUM(1), &share_resources_type);
	Resources capacity;

	if (!PG_ARGISNULL(2))
		resources_unpack(value_from_datum(PG_GETARG_DATUM(2), &resources_type), &capacity);
	return books_open(argument_tree(fcinfo, 0), usage, PG_ARGISNULL(2) ? NULL : &capacity, states,
					  purpose);
}

static bool
is_together(const char *method)
{
	static const char *const methods[] = {"drf", "separate", NULL};

	return choose("method", method, methods) == 0;
}

static void
rows_resource(Rows *rows, const Books *books, int resource)
{
	rows_text(rows, resource >= 0 ? books->dimensions[resource].name : NULL);
}

PG_FUNCTION_INFO_V1(resource_report);
Datum
resource_report(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!given_but_for_capacity(fcinfo))
		return (Datum) 0;

	bool additive = guarantee_is_additive(argument_string(fcinfo, 3));
	JobStates states = argument_states(fcinfo, 4);
	Books books = argument_books(fcinfo, &states, TO_REPORT);
	Standing standing = standing_find(&books, additive);
	const int *order = ledger_order(books.ledger);

	for (const int *line = order; line < order + books.lines; line++)
		for (int resource = 0; resource < books.count; resource++)
		{
			const Dimension *dimension = &books.dimensions[resource];

			rows_share(rows, books.ledger, *line);
			rows_text(rows, ledger_kind(books.ledger, *line));
			rows_resource(rows, &books, resource);
			for (JobClass class = 0; class < JOB_CLASSES; class ++)
				rows_float(rows, dimension->amounts[class][*line]);
			rows_float(rows, ledger_pledge(books.ledger, *line, dimension->capacity));
			rows_float(rows, standing.borrowed[resource][*line]);
			rows_float(rows, standing.available[resource][*line]);
			rows_resource(rows, &books, standing.dominant[*line]);
			rows_float(rows, standing.dominant_share[*line]);
			rows_float(rows, standing.level[*line]);
			rows_put(rows, Int64GetDatum(standing.rank[*line]), standing.rank[*line] > 0);
			rows_emit(rows);
		}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(resource_entitlements);
Datum
resource_entitlements(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!given_but_for_capacity(fcinfo))
		return (Datum) 0;

	bool together = is_together(argument_string(fcinfo, 3));
	bool additive = guarantee_is_additive(argument_string(fcinfo, 4));
	JobStates states = argument_states(fcinfo, 5);
	Books books =
		argument_books(fcinfo, &states, together ? TO_SHARE_TOGETHER : TO_SHARE_SEPARATELY);
	const Claims *all = claims_find(&books, together, additive);
	const int *order = ledger_order(books.ledger);

	for (const int *line = order; line < order + books.lines; line++)
		for (int resource = 0; resource < books.count; resource++)
		{
			const Claims *claims = &all[resource];

			rows_share(rows, books.ledger, *line);
			rows_resource(rows, &books, resource);
			rows_float(rows, books.dimensions[resource].amounts[JOBS_EXECUTING][*line]);
			rows_float(rows, claims->demand[*line]);
			rows_float(rows, claims->steady[*line]);
			rows_float(rows, claims->entitled[*line]);
			rows_text(rows, share_limit_names[claims->limited_by[*line]]);
			rows_resource(rows, &books, claims->bottleneck[*line]);
			rows_float(rows, claims->owed[*line]);
			rows_float(rows, claims->reclaim[*line]);
			rows_emit(rows);
		}
	return (Datum) 0;
}

static void
emit_starved(Rows *rows, const Books *books, int resource, const Claims *claims,
			 AlertSettings settings)
{
	const Dimension *dimension = &books->dimensions[resource];
	Entitlements figures = {books->ledger, dimension->amounts[JOBS_EXECUTING],
							dimension->amounts[JOBS_QUEUED], .entitled = claims->entitled};

	settings.resource = dimension->name;

	ShareAlerts alerts = share_alerts_among(figures, &settings);

	for (const ShareAlert *alert = alerts.list.items; alert < alerts.list.items + alerts.list.count;
		 alert++)
	{
		rows_share(rows, books->ledger, alert->share);
		rows_resource(rows, books, resource);
		rows_float(rows, figures.executing[alert->share]);
		rows_float(rows, figures.queued[alert->share]);
		rows_float(rows, figures.entitled[alert->share]);
		rows_text(rows, alert->message);
		rows_emit(rows);
	}
}

PG_FUNCTION_INFO_V1(resource_check);
Datum
resource_check(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 2))
		return (Datum) 0;

	const JsonNode *method;
	AlertSettings settings = alert_options(argument_json(fcinfo, 3, "options"), "method", &method);
	bool together = !json_given(method) || is_together(json_string(method));
	Books books = argument_books(fcinfo, &settings.states,
								 together ? TO_SHARE_TOGETHER : TO_SHARE_SEPARATELY);
	const Claims *claims = claims_find(&books, together, settings.additive);

	for (int resource = 0; resource < books.count; resource++)
		emit_starved(rows, &books, resource, &claims[resource], settings);
	return (Datum) 0;
}
