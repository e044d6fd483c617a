#include "read/grants.h"

#include "read/csv/csv.h"
#include "read/hours.h"

#define MEBIBYTES_IN_GIBIBYTE 1024

/* The amount's heading may name it too. Under "GPU hours" a row may still choose a type. */
static Span
read_resource(Reader *reader, Span headed)
{
	Span text = csv_cell(reader, ROLE_GRANT_RESOURCE);

	if (cell_is_missing(text))
		return headed;

	Span resource = resource_of_unit(text);

	if (headed.data && !span_equal(resource, headed) &&
		!(span_is(headed, "gpu") && resource_is_gpu_type(resource.data)))
		refuse_file("the grant is of %s, but the heading of its amount says %s", quoted(resource),
					quoted(headed));
	return resource;
}

static GrantRecord
read_grant(Reader *reader, Span headed)
{
	GrantRecord grant = {csv_cell(reader, ROLE_GRANT_SHARE)};

	if (grant.share.length == 0)
		refuse_file("the grant has no share");
	grant.amount = cell_number(&reader->cells, csv_cell(reader, ROLE_GRANT_AMOUNT));
	if (isnan(grant.amount))
		refuse_file("the grant has no amount");
	if (grant.amount < 0)
		refuse_file("the grant is negative");
	grant.resource = read_resource(reader, headed);
	grant.from = cell_time(&reader->cells, csv_cell(reader, ROLE_GRANT_FROM));
	grant.to = cell_end_time(&reader->cells, csv_cell(reader, ROLE_GRANT_TO));

	/* Until the whole file has been seen, the day and the month may be mixed up. */
	if (!reader->cells.in_doubt && grant.from != NO_TIME && grant.to <= grant.from)
		refuse_file("the grant does not end after it begins");

	Span *fields = new_array(Span, reader->table.names.count);

	for (int i = 0; i < reader->table.names.count; i++)
		fields[i] =
			reader->table_rows ? reader->table.fields[i] : cell_trim(reader->table.fields[i]);
	grant.fields = fields;
	return grant;
}

static bool
looks_like_date(Span text)
{
	int runs_of_digits = 0;

	for (int i = 0; i < text.length; i++)
		runs_of_digits += is_digit(text.data[i]) && (i == 0 || !is_digit(text.data[i - 1]));
	return runs_of_digits >= 3 && is_digit(text.data[0]);
}

/* Under a heading such as "Valid through", a grant's dates would be passed over in silence. */
static void
note_unread_dates(const Csv *csv, bool *noted)
{
	const Table *table = &csv->reader->table;

	if (table_has(table, ROLE_GRANT_FROM) && table_has(table, ROLE_GRANT_TO))
		return;
	for (int column = 0; column < table->names.count; column++)
		if (!csv->known[column] && !noted[column] &&
			looks_like_date(cell_trim(table->fields[column])))
		{
			reader_note(csv->reader, NOTE_UNREAD_DATES, table->names.items[column]);
			noted[column] = true;
		}
}

/* A price may go by these, so one would think that a grant does. */
static void
note_unread_conditions(const Csv *csv)
{
	static const char *const conditions[] = {"partition", "partitions", "queue", "qos"};
	const Table *table = &csv->reader->table;

	for (int column = 0; column < table->names.count; column++)
		for (size_t i = 0; i < lengthof(conditions) && !csv->known[column]; i++)
			if (span_is(table->names.items[column], conditions[i]))
				reader_note(csv->reader, NOTE_UNREAD_CONDITION, table->names.items[column]);
}

GrantRecords
csv_read_grants(Reader *reader)
{
	GrantRecords grants = {0};
	Csv csv;

	if (!csv_open(&csv, reader, SUBJECT_GRANTS, ~(Roles) 0))
		return grants;

	Span headed = role_unit(ROLE_GRANT_AMOUNT, csv_heading(&reader->table, ROLE_GRANT_AMOUNT));
	bool *noted = new_array(bool, reader->table.names.count);

	note_unread_conditions(&csv);
	while (csv_next(&csv))
	{
		*vector_push(grants) = read_grant(reader, headed);
		note_unread_dates(&csv, noted);
	}
	csv_close(reader);
	return grants;
}

/* Such as cpu=6000 or mem=2.50T, which are minutes. A bare size is in MiB. */
static GrantRecord
read_minutes(Span share, Span item)
{
	Span value = item;
	const char *resource = resource_canonical_name(span_trim(span_split(&value, '=')));
	Span suffix = {0};
	double minutes;

	if (value.length > 1 && !is_digit(value.data[value.length - 1]))
	{
		value.length--;
		suffix = (Span){value.data + value.length, 1};
	}
	if (value.length == 0 || !span_to_float(value, &minutes) ||
		(suffix.data && resource_multiple(suffix) == 0))
		refuse_file("the GrpTRESMins of %s has %s, which is no number of minutes", quoted(share),
					quoted(item));
	if (suffix.data)
		minutes *= (double) resource_multiple(suffix);
	if (resource_is_size(resource))
		minutes /= suffix.data ? (double) resource_multiple(span_of("G")) : MEBIBYTES_IN_GIBIBYTE;
	return (GrantRecord){share, span_of(resource), minutes / MINS_PER_HOUR, NO_TIME, NO_TIME};
}

GrantRecords
grants_of_shares(ShareRecords shares)
{
	GrantRecords grants = {0};

	for (int i = 0; i < shares.count; i++)
	{
		const ShareRecord *share = &shares.items[i];

		CHECK_FOR_INTERRUPTS();
		if (!span_contains(share->limits, "GrpTRESMins"))
			continue;

		const JsonNode *limit =
			json_member(json_parse_argument(span_copy(share->limits), "limits"), "GrpTRESMins");

		for (Span rest = span_of(limit ? limit->text : NULL); rest.length > 0;)
		{
			GrantRecord grant = read_minutes(share->name, span_split(&rest, ','));

			/* -1 clears a limit. */
			if (grant.amount >= 0)
				*vector_push(grants) = grant;
		}
	}
	return grants;
}

GrantRecords
limits_read_grants(Reader *reader)
{
	ShareRecords shares = reader->format->read_shares(reader);

	reader->lines.current = 0;
	return grants_of_shares(shares);
}
