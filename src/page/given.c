#include "page/given.h"

#include "page/words.h"

Frame
frame_read(const JsonNode *const *members, const char *title, const char *zone)
{
	enum
	{
		TITLE,
		SOURCE,
		TIMEZONE,
		MADE,
		AT,
		CAVEATS
	};
	Frame frame = {json_given(members[TITLE]) ? json_string(members[TITLE]) : title,
				   json_string_or_null(members[SOURCE]), zone ? zone : "UTC",
				   .made = given_time(members[MADE]), .at = given_time(members[AT])};

	if (json_given(members[TIMEZONE]))
	{
		frame.zone_name = json_string(members[TIMEZONE]);
		frame.zone = zone_named(frame.zone_name);
	}
	else
		frame.zone = zone_stored(frame.zone_name);
	rows_foreach(caveat, given_rows(members[CAVEATS]))
		*vector_push(frame.caveats) = json_string(caveat);
	return frame;
}

void
page_begin(StringInfo out, const Frame *frame, const Sentences *findings, const Sentences *origin)
{
	if (!frame->follows)
		html_begin(out, frame->title);
	appendStringInfo(out, "<h1>%s</h1>\n", html_text(frame->title));
	html_sentences(out, findings, "<p class=\"finding\">", "</p>");
	if (frame->caveats.count > 0)
	{
		appendStringInfoString(out, "<div class=\"caveats\"><b>What limits these figures</b>\n");
		html_list(out, &frame->caveats);
		appendStringInfoString(out, "</div>\n");
	}
	appendStringInfoString(out, "<p class=\"note origin\">");
	html_sentences(out, origin, "", "");
	appendStringInfoString(out, "</p>\n");
}

void
page_end(StringInfo out, const Frame *frame)
{
	if (!frame->is_followed)
		html_end(out);
}

const char *
frame_moment(const Frame *frame, TimestampTz time)
{
	return psprintf("%s (%s)", minute_words(time, frame->zone), frame->zone_name);
}

void
frame_say_origin(const Frame *frame, Sentences *origin)
{
	const char *when =
		frame->made == NO_TIME ? "" : psprintf(" at %s", frame_moment(frame, frame->made));

	if (frame->source)
		say(origin, "Made%s from %s.", when, frame->source);
	else if (*when)
		say(origin, "Made%s.", when);
}

void
frame_say_submitted(const Frame *frame, Period period, Sentences *origin)
{
	say(origin, "The jobs were submitted from %s to %s.", minute_words(period.start, frame->zone),
		frame_moment(frame, period.end));
}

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

	return period.end != NO_TIME && period.start < period.end ? period : (Period){0};
}

const JsonNode *
given_rows(const JsonNode *array)
{
	return json_given(array) ? json_expect(array, JSON_ARRAY)->first : NULL;
}

const JsonNode *
row_column(const JsonNode *row, const char *name, bool required)
{
	const JsonNode *column = json_member(row, name);

	CHECK_FOR_INTERRUPTS();
	if (column == NULL && required)
		json_fail(row, "a row lacks \"%s\"", name);
	return json_given(column) ? column : NULL;
}

const char *
row_text(const JsonNode *row, const char *name, bool required)
{
	return json_string_or_null(row_column(row, name, required));
}

double
row_seconds(const JsonNode *row, const char *name, bool required)
{
	const JsonNode *column = row_column(row, name, required);
	Interval interval;

	if (column == NULL || column->kind == JSON_NUMBER)
		return given_number(column);
	if (!interval_from_text(json_string(column), &interval))
		json_fail(column, "\"%s\" needs seconds or an interval, not \"%s\"", name, column->text);
	return interval_seconds(&interval);
}
