#include "reader/grants.h"

#include "reader/csv.h"

#define MEBIBYTES_IN_GIBIBYTE 1024

/* People also name a resource by its unit, as in "GPU-hours". */
static Span
read_resource(Span text)
{
	static const char *const endings[] = {"hours", "hour", "hrs"};
	static const char *const words[][2] = {
		{"cpus", "cpu"}, {"core", "cpu"}, {"cores", "cpu"}, {"gpus", "gpu"}, {"nodes", "node"}};

	if (cell_is_missing(text))
		return (Span){0};
	for (size_t i = 0; i < lengthof(endings); i++)
	{
		int stem = text.length - (int) strlen(endings[i]);

		if (stem > 1 && span_is((Span){text.data + stem, text.length - stem}, endings[i]))
			text.length = strchr(" -_", text.data[stem - 1]) ? stem - 1 : stem;
	}
	for (size_t i = 0; i < lengthof(words); i++)
		if (span_is(text, words[i][0]))
			return span_of(words[i][1]);
	return span_of(resource_canonical_name(text));
}

/* A date without a time of day includes that day. */
static TimestampTz
read_end(Cells *cells, Span text)
{
	TimestampTz time = cell_time(cells, text), evening;

	if (time == NO_TIME || span_contains(text, ":") ||
		!cell_try_time(cells, span_of(psprintf("%.*s" END_OF_DAY, SPAN_FORMAT(text))), &evening))
		return time;
	return evening;
}

static void __attribute__((noreturn)) refuse(const char *message)
{
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT), errmsg("%s", message));
}

static GrantRecord
read_grant(Reader *reader)
{
	GrantRecord grant = {csv_cell(reader, ROLE_GRANT_SHARE)};

	if (grant.share.length == 0)
		refuse("the grant has no share");
	grant.amount = cell_number(&reader->cells, csv_cell(reader, ROLE_GRANT_AMOUNT));
	if (isnan(grant.amount))
		refuse("the grant has no amount");
	if (grant.amount < 0)
		refuse("the grant is negative");
	grant.resource = read_resource(csv_cell(reader, ROLE_GRANT_RESOURCE));
	grant.from = cell_time(&reader->cells, csv_cell(reader, ROLE_GRANT_FROM));
	grant.to = read_end(&reader->cells, csv_cell(reader, ROLE_GRANT_TO));

	/* Until the whole file has been seen, the day and the month may be mixed up. */
	if (!reader->cells.in_doubt && grant.from != NO_TIME && grant.to <= grant.from)
		refuse("the grant does not end after it begins");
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

GrantRecords
csv_read_grants(Reader *reader)
{
	GrantRecords grants = {0};
	Csv csv;

	if (!csv_open(&csv, reader, SUBJECT_GRANTS, ~(Roles) 0))
		return grants;

	bool *noted = new_array(bool, reader->table.names.count);

	while (csv_next(&csv))
	{
		*vector_push(grants) = read_grant(reader);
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
		suffix = (Span){value.data + --value.length, 1};
	if (value.length == 0 || !span_to_float(value, &minutes) ||
		(suffix.data && resource_multiple(suffix) == 0))
		refuse(psprintf("the GrpTRESMins of %s has %s, which is no number of minutes",
						quoted(share), quoted(item)));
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
		json_foreach(limit, json_parse_argument(span_copy(share->limits), "limits"))
			for (Span rest = span_of(limit->text); rest.length > 0;)
			{
				if (strcmp(limit->key, "GrpTRESMins") != 0)
					break;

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
