#include "answer/output/aside.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"

const Described no_labels[] = {{NULL}};

void
reply_other_rows(Reply *reply, const char *texts, const char *numbers)
{
	const char *names[MAX_RESULT_COLUMNS];
	int count = 0;

	for (Span rest = span_of(texts); span_trim(rest).length > 0;)
		names[count++] = span_copy(take_word(&rest));

	int first_number = count;

	for (Span rest = span_of(numbers); span_trim(rest).length > 0;)
		names[count++] = span_copy(take_word(&rest));

	TupleDesc columns = CreateTemplateTupleDesc(count);

	for (int i = 0; i < count; i++)
		TupleDescInitEntry(columns, (AttrNumber) (i + 1), names[i],
						   i < first_number ? TEXTOID : FLOAT8OID, -1, 0);
	tuplestore_end(reply->rows->result->setResult);
	reply->rows = rows_new(columns);
}

void
reply_line(Reply *reply, const char *sentence)
{
	rows_text(reply->rows, sentence);
	rows_emit(reply->rows);
	if (reply->form == AS_TEXT)
		print_sentence(reply, sentence);
}

void
print_sums(Reply *reply, const char *prefix, const Described *gauges, const double *values)
{
	const char *names = "";

	for (const Described *gauge = gauges; gauge->column; gauge++)
		names = psprintf("%s %s", names, gauge->column);
	reply_other_rows(reply, "", names);
	for (int i = 0; gauges[i].column; i++)
		rows_float(reply->rows, values[i]);
	rows_emit(reply->rows);
	reply->metrics = &(Metrics){prefix, no_labels, gauges};
	write_metrics(&reply->text, reply);
	reply->metrics = NULL;
}

void
pair_count(NameTable *counts, const char *first, const char *second, double count)
{
	Span pair = span_join(span_of(first ? first : ""), '\0', span_of(second ? second : ""));

	CHECK_FOR_INTERRUPTS();
	*(double *) name_payload(counts, name_table_enter(counts, pair)) += count;
}

void
rows_of_pairs(Reply *reply, const NameTable *counts, const Metrics *metrics)
{
	NameEntry **sorted = name_table_sorted(counts);

	reply_other_rows(reply, psprintf("%s %s", metrics->labels[0].column, metrics->labels[1].column),
					 metrics->gauges->column);
	reply->metrics = metrics;
	for (int i = 0; i < counts->entries.count; i++)
	{
		rows_text(reply->rows, sorted[i]->name);
		rows_text(reply->rows, sorted[i]->name + strlen(sorted[i]->name) + 1);
		rows_float(reply->rows, *(double *) name_payload(counts, sorted[i]));
		rows_emit(reply->rows);
	}
}

const char *
time_as(TimestampTz time, const char *format)
{
	if (TIMESTAMP_NOT_FINITE(time))
		return NULL;

	Datum words = DirectFunctionCall2Coll(timestamptz_to_char, C_COLLATION_OID,
										  TimestampTzGetDatum(time), CStringGetTextDatum(format));

	return TextDatumGetCString(words);
}

const char *
wall_clock(TimestampTz time)
{
	Datum local = DirectFunctionCall1(timestamptz_timestamp, TimestampTzGetDatum(time));

	return DatumGetCString(DirectFunctionCall1(
		timestamp_out, DirectFunctionCall2(timestamp_scale, local, Int32GetDatum(0))));
}
