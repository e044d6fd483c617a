#include "read/slurm/licences.h"

#include "common/json_text.h"
#include "read/slurm/pairs.h"
#include "read/slurm/site_values.h"

#define NO_LICENCES "No licenses configured"

enum
{
	NAME,
	TOTAL,
	USED,
	RESERVED,
	DEFICIT,
	MODE,
	FACTS,
};

/* Each stands at its role's place. */
static const Heading keys[] = {
	{"LicenseName", NAME},	  {"Total", TOTAL}, {"Used", USED}, {"Reserved", RESERVED},
	{"LastDeficit", DEFICIT}, {"Mode", MODE},	{NULL},
};

static int64
count_or_none(const Span *facts, int fact)
{
	return facts[fact].data ? require_count(keys[fact].name, facts[fact]) : 0;
}

static LicenceRecord
describe(const Span *facts)
{
	if (facts[NAME].length == 0 || facts[TOTAL].data == NULL)
		refuse_file("a licence needs a LicenseName and a Total");
	if (utf8_valid_length(facts[NAME]) < facts[NAME].length)
		refuse_file("a licence's name is not in UTF-8");

	int64 used = count_or_none(facts, USED) + count_or_none(facts, DEFICIT);

	return (LicenceRecord){span_of(span_copy(facts[NAME])), count_or_none(facts, TOTAL),
						   Min(used, (int64) PG_UINT32_MAX), count_or_none(facts, RESERVED)};
}

LicenceRecords
scontrol_licences(Reader *reader, Span content)
{
	PairReader pairs = {&reader->lines, keys, FACTS};
	LicenceRecords records = {0};
	Span facts[FACTS];

	span_skip(&content, BYTE_ORDER_MARK);
	reader->lines = (Lines){content};
	while (pairs_next(&pairs, facts))
		if (facts[MODE].data == NULL)
			*vector_push(records) = describe(facts);
	if (!pairs.begun && span_trim(content).length > 0 && !span_contains(content, NO_LICENCES))
		refuse_file("no line begins with LicenseName=, as those of scontrol show licenses do");
	return records;
}

/* As in fluent:4,comsol. Old releases write fluent*4. */
static LicenceRecords
records_of_setting(Span list)
{
	LicenceRecords records = {0};

	while (list.length > 0)
	{
		Span count = span_trim(span_split(&list, ','));
		Span name = span_split(&count, span_contains(count, "*") ? '*' : ':');

		CHECK_FOR_INTERRUPTS();
		if (name.length > 0)
			*vector_push(records) =
				(LicenceRecord){name, count.data ? require_count("a count of Licenses", count) : 1};
	}
	return records;
}

void
licences_write_option(StringInfo json, LicenceRecords records, Span setting)
{
	if (records.count == 0)
		records = records_of_setting(setting);
	if (records.count == 0)
		return;
	json_write_open(json, "licences", '{');
	for (const LicenceRecord *each = records.items; each < records.items + records.count; each++)
	{
		json_write_open(json, span_copy(each->name), '{');
		json_write_integer(json, "total", each->total);
		if (each->used > 0)
			json_write_integer(json, "used", each->used);
		if (each->reserved > 0)
			json_write_integer(json, "reserved", each->reserved);
		appendStringInfoChar(json, '}');
	}
	appendStringInfoChar(json, '}');
}
