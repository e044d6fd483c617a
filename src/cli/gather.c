/* The results for several groups or resources, as one document. */
#include "options.h"
#include "output.h"
#include "print.h"
#include "query.h"

#define PAGE_CONTENT "<h1>"
#define PAGE_END "</body>"

static PGresult *all_rows;
static const Metrics *all_metrics;
static int objects; /* lists of them that JSON has had */
static const char *page_end;

static void
append_rows(PGresult *rows)
{
	for (int row = 0, place = PQntuples(all_rows); row < PQntuples(rows); row++, place++)
		for (int column = 0; column < PQnfields(rows); column++)
			if (!PQsetvalue(all_rows, place, column, PQgetvalue(rows, row, column),
							PQgetisnull(rows, row, column) ? -1 : PQgetlength(rows, row, column)))
				pg_fatal("out of memory");
	PQclear(rows);
}

static void
append_objects(const char *list)
{
	if (list)
		fprintf(output_stream(), "%s%.*s", objects++ == 0 ? "[" : ", \n ", (int) strlen(list) - 2,
				list + 1);
}

void
gather_rows(const char *sql, const Metrics *metrics)
{
	if (option_given(OPTION_BY))
		sql = psprintf("SELECT *, $group AS %s FROM (%s) r", option(OPTION_BY), sql);
	all_metrics = metrics;
	if (format_is("json"))
		append_objects(query_value("SELECT json_agg(r) FROM (%s) r", sql));
	else if (all_rows)
		append_rows(query("%s", sql));
	else
		all_rows = query("%s", sql);
}

/* Users' text in a page is escaped, so the tags are the page's own. */
void
gather_page(const char *sql)
{
	const char *page = query_value("%s", sql);
	const char *start = page_end ? strstr(page, PAGE_CONTENT) : page;

	page_end = strstr(page, PAGE_END);
	fprintf(output_stream(), "%.*s", (int) (page_end - start), start);
}

void
print_gathered(void)
{
	if (page_end)
		fprintf(output_stream(), "%s\n", page_end);
	else if (format_is("json"))
		fprintf(output_stream(), "%s]\n", objects > 0 ? "" : "[");
	else if (format_is("csv"))
		print_csv(all_rows);
	else if (format_is("prometheus"))
	{
		print_metrics(all_rows, all_metrics);
		print_unit_metrics(all_rows, all_metrics);
		print_data_age(all_metrics);
	}
}
