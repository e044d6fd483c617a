#include "page/frame.h"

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
	Frame frame = {.title = title,
				   .source = json_string_or_null(members[SOURCE]),
				   .zone_name = zone ? zone : "UTC",
				   .made = given_time(members[MADE]),
				   .at = given_time(members[AT])};

	if (json_given(members[TITLE]))
		frame.title = json_string(members[TITLE]);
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
		html_begin(out, frame->title, frame->answer);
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
