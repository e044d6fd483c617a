#include "page/given.h"

double
given_number(const JsonNode *node)
{
	return json_given(node) ? json_float(node) : NAN;
}

TimestampTz
given_time(const JsonNode *node)
{
	TimestampTz time;

	if (!json_given(node))
		return NO_TIME;
	if (!time_from_iso_text(json_string(node), &time))
		json_fail(node, "\"%s\" needs a time like 2026-01-31T22:00:00+00:00, not \"%s\"", node->key,
				  node->text);
	return TIMESTAMP_NOT_FINITE(time) ? NO_TIME : time;
}

Period
given_period(const JsonNode *from, const JsonNode *to)
{
	Period period = {given_time(from), given_time(to)};

	if (period.end == NO_TIME || period_is_empty(period))
		return (Period){0};
	return period;
}

const JsonNode *
given_rows(const JsonNode *array)
{
	return json_given(array) ? json_expect(array, JSON_ARRAY)->first : NULL;
}

const JsonNode *
row_column(const JsonNode *row, const char *name, ColumnNeed need)
{
	const JsonNode *column = json_member(row, name);

	CHECK_FOR_INTERRUPTS();
	if (column == NULL && need == MUST_BE_THERE)
		json_fail(row, "a row lacks \"%s\"", name);
	return json_given(column) ? column : NULL;
}

const char *
row_text(const JsonNode *row, const char *name, ColumnNeed need)
{
	return json_string_or_null(row_column(row, name, need));
}

double
row_seconds(const JsonNode *row, const char *name, ColumnNeed need)
{
	const JsonNode *column = row_column(row, name, need);
	Interval interval;

	if (column == NULL || column->kind == JSON_NUMBER)
		return given_number(column);
	if (!interval_from_text(json_string(column), &interval))
		json_fail(column, "\"%s\" needs seconds or an interval, not \"%s\"", name, column->text);
	return interval_seconds(&interval);
}
