#include "read/grants.h"

#include "read/csv/csv.h"
#include "read/hours.h"

#define MEBIBYTES_IN_GIBIBYTE 1024

/* What an amount counts, as far as a heading and a row's cells have told. */
typedef struct GrantUnit
{
	Span resource;
	double seconds; /* 0 if none is told, which means an hour */
	double multiple;
} GrantUnit;

static GrantUnit
unit_of_heading(Span heading)
{
	Span stem = heading, resource = role_unit(ROLE_GRANT_AMOUNT, heading);
	double seconds = resource.data ? SECS_PER_HOUR : unit_take_time(&stem);

	return (GrantUnit){resource.data || seconds == 0 ? resource : resource_of_noun(stem), seconds,
					   1};
}

static void
set_time(GrantUnit *unit, double seconds, Span text)
{
	if (seconds > 0 && unit->seconds > 0 && seconds != unit->seconds)
		refuse_file(
			"the grant is in %s, but the heading of its amount or its resource names another unit of time",
			quoted(text));
	if (seconds > 0)
		unit->seconds = seconds;
}

static bool
is_kind_of(Span resource, Span general)
{
	return span_equal(resource, general) ||
		   (span_is(general, "gpu") && resource_is_gpu_type(resource.data));
}

/* Such as gpu:a100, "GPU minutes" or just "minutes". Under "GPU hours" a row may still choose a type. */
static void
read_resource(GrantUnit *unit, Span text)
{
	Span stem = text, resource;
	double seconds = unit_take_time(&stem);

	/* The name of a licence or of a type may end like a unit. */
	if (stem.length == 0 || resource_of_noun(stem).data)
	{
		set_time(unit, seconds, text);
		resource = resource_of_noun(stem);
	}
	else
		resource = resource_of_unit(text);
	if (resource.data && unit->resource.data && !is_kind_of(resource, unit->resource))
		refuse_file("the grant is of %s, but the heading of its amount says %s", quoted(resource),
					quoted(unit->resource));
	if (resource.data)
		unit->resource = resource;
}

/* How many of the resource's own units a word is, or 0. Each site has its own service unit, which is its billing's. */
static double
multiple_of(Span word, Span resource)
{
	static const struct
	{
		const char *word;
		double multiple;
	} service_units[] = {{"SU", 1}, {"SUs", 1}, {"kSU", 1e3}, {"MSU", 1e6}};

	if (word.length == 0 || span_is(word, "unit"))
		return 1;
	if (resource.data == NULL)
		return 0;
	if (is_kind_of(resource, resource_of_unit(word)))
		return 1;
	for (size_t i = 0; i < lengthof(service_units); i++)
		if (span_is(resource, "billing") && span_is(word, service_units[i].word))
			return service_units[i].multiple;
	return resource_is_size(resource.data)
			   ? (double) resource_multiple(word) / (double) resource_multiple(span_of("G"))
			   : 0;
}

/* Where no resource stands beside it, a unit such as "GPU minutes" names that. */
static GrantUnit
read_unit(Reader *reader, GrantUnit unit)
{
	const int *columns = reader->table.columns;
	Span resource = cell_trim(csv_cell(reader, ROLE_GRANT_RESOURCE));

	if (!cell_is_missing(resource))
		read_resource(&unit, resource);

	Span text = cell_trim(csv_cell(reader, ROLE_GRANT_UNIT)), stem = text;

	if (cell_is_missing(text) || columns[ROLE_GRANT_UNIT] == columns[ROLE_GRANT_RESOURCE])
		return unit;

	double seconds = unit_take_time(&stem);

	if (cell_is_missing(resource) && resource_of_noun(stem).data)
		read_resource(&unit, stem);
	set_time(&unit, seconds, text);
	unit.multiple = multiple_of(stem, unit.resource);
	if (unit.multiple == 0)
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("%s is no known unit of %s", quoted(text),
				   quoted(unit.resource.data ? unit.resource : span_of("cpu"))),
			errhint(
				"Give the amount in seconds, minutes, hours or days of that resource. If the column means something else, rename it."));
	return unit;
}

/* Failing other dates, a range of them serves under any heading. */
static void
find_range(Table *table)
{
	if (table_has(table, ROLE_GRANT_TO))
		return;
	for (int column = 0; column < table->names.count && !table_has(table, ROLE_GRANT_FROM);
		 column++)
		if (is_range_of_dates(table->fields[column]) && !table_reads(table, column))
			table->columns[ROLE_GRANT_FROM] = column;
}

static GrantRecord
read_grant(Reader *reader, GrantUnit headed)
{
	GrantRecord grant = {csv_cell(reader, ROLE_GRANT_SHARE)};

	if (grant.share.length == 0)
		refuse_file("the grant has no share");
	grant.amount = cell_number(&reader->cells, csv_cell(reader, ROLE_GRANT_AMOUNT));
	if (isnan(grant.amount))
		refuse_file("the grant has no amount");
	if (grant.amount < 0)
		refuse_file("the grant is negative");
	find_range(&reader->table);

	GrantUnit unit = read_unit(reader, headed);
	Period dates = csv_dates(reader, ROLE_GRANT_FROM, ROLE_GRANT_TO, true);

	grant.resource = unit.resource;
	grant.amount *= unit.multiple;
	if (unit.seconds > 0 && unit.seconds != SECS_PER_HOUR)
		grant.amount = grant.amount * unit.seconds / SECS_PER_HOUR;
	grant.from = dates.start;
	grant.to = dates.end;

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

	GrantUnit headed = unit_of_heading(csv_heading(&reader->table, ROLE_GRANT_AMOUNT));
	bool *seen = new_array(bool, reader->table.names.count);

	note_unread_conditions(&csv);
	while (csv_next(&csv))
	{
		*vector_push(grants) = read_grant(reader, headed);
		csv_note_unread_dates(&csv, ROLE_GRANT_FROM, ROLE_GRANT_TO, NOTE_UNREAD_DATES, seen);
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
