#include "print.h"

#include "catalog/pg_type_d.h"
#include "fe_utils/print.h"
#include "options.h"
#include "output.h"
#include "query.h"

void
print_sentence(const char *text)
{
	char *shown = spelled_out(text, "");

	fprintf(output_stream(), "%s\n", shown);
	pfree(shown);
}

void
print_lines(const char *sql)
{
	PGresult *rows = query("%s", sql);

	for (int row = 0; row < PQntuples(rows); row++)
		for (int column = 0; column < PQnfields(rows); column++)
		{
			if (PQgetisnull(rows, row, column))
				continue;
			if (format_is("text"))
				print_sentence(PQgetvalue(rows, row, column));
			else
				fprintf(output_stream(), "%s\n", PQgetvalue(rows, row, column));
		}
	PQclear(rows);
}

/* Before the widths of the columns are measured. */
static void
spell_out_cells(PGresult *rows)
{
	for (int row = 0; row < PQntuples(rows); row++)
		for (int column = 0; column < PQnfields(rows); column++)
		{
			char *shown = spelled_out(PQgetvalue(rows, row, column), "");
			int length = (int) strlen(shown);

			if (length != PQgetlength(rows, row, column) &&
				!PQsetvalue(rows, row, column, shown, length))
				pg_fatal("out of memory");
			pfree(shown);
		}
}

void
print_table(const char *caption, const char *sql)
{
	PGresult *rows = query("%s", sql);
	printQueryOpt style = {.topt = {.format = PRINT_ALIGNED,
									.border = 1,
									.start_table = true,
									.stop_table = true,
									.encoding = pg_char_to_encoding("UTF8")}};

	if (caption)
		fprintf(output_stream(), "%s \n\n", spelled_out(caption, ""));
	spell_out_cells(rows);
	printQuery(rows, &style, output_stream(), false, NULL);
	PQclear(rows);
}

static bool
looks_like_formula(const char *text)
{
	char first = text[strspn(text, " ")];

	return first != '\0' && strchr("-=+@\t\r", first) != NULL;
}

/* As COPY writes it, which unlike printQuery tells an empty name from none. */
static void
print_csv_field(FILE *out, const char *value, bool is_text)
{
	const char *quote = *value == '\0' || strpbrk(value, ",\"\r\n") ? "\"" : "";

	/* A spreadsheet would run it. */
	fprintf(out, "%s%s", quote, is_text && looks_like_formula(value) ? "'" : "");
	for (const char *inner; (inner = strchr(value, '"')) != NULL; value = inner + 1)
		fprintf(out, "%.*s\"\"", (int) (inner - value), value);
	fprintf(out, "%s%s", value, quote);
}

void
print_csv(const PGresult *rows)
{
	FILE *out = output_stream();
	int last = PQnfields(rows) - 1;

	for (int column = 0; column <= last; column++)
		fprintf(out, "%s%c", PQfname(rows, column), column < last ? ',' : '\n');
	for (int row = 0; row < PQntuples(rows); row++)
		for (int column = 0; column <= last; column++)
		{
			if (!PQgetisnull(rows, row, column))
				print_csv_field(out, PQgetvalue(rows, row, column),
								PQftype(rows, column) == TEXTOID);
			fprintf(out, "%c", column < last ? ',' : '\n');
		}
}

void
print_rows(const char *sql, const Metrics *metrics)
{
	if (format_is("json"))
		return print_lines(psprintf("SELECT coalesce(json_agg(r), '[]') FROM (%s) r", sql));

	PGresult *rows = query("%s", sql);

	if (format_is("csv"))
		print_csv(rows);
	else
		print_metrics(rows, metrics);
	PQclear(rows);
}
