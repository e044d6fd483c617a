/* Telling which format a file has. */
#include "read/reader.h"

/* The line that tells a file's format is among this many that are not blank. */
#define MAX_TITLE_LINES 10000

const Format *
format_named(const char *name)
{
	int count = 0;

	for (; formats[count].name; count++)
		if (strcmp(formats[count].name, name) == 0)
			return &formats[count];

	const char **names = new_array(const char *, count + 1);

	for (int i = 0; i < count; i++)
		names[i] = formats[i].name;
	names[sort_distinct(names, count)] = NULL;
	return format_named(names[choose("format", name, names)]);
}

bool
format_holds(const Format *format, Subject subject)
{
	const bool holds[SUBJECTS] = {
		[SUBJECT_JOBS] = format->take_job != NULL,
		[SUBJECT_SHARES] = format->read_shares != NULL,
		[SUBJECT_NODES] = format->read_nodes != NULL,
		[SUBJECT_PARTITIONS] = format->read_partitions != NULL,
		[SUBJECT_QOS] = format->read_qos != NULL,
		[SUBJECT_SETTINGS] = format->read_settings != NULL,
		[SUBJECT_GRANTS] = format->read_grants != NULL,
		[SUBJECT_PRICES] = format->read_prices != NULL,
	};

	return holds[subject];
}

/* The first format and subject, from `first` to `last`, that the line shows. */
static const Format *
recognize_line(Reader *reader, Span line, Lines *after, Subject first, Subject last,
			   Subject *subject)
{
	for (const Format *format = formats; format->name; format++)
		for (*subject = first; *subject <= last; (*subject)++)
		{
			Lines ahead = *after;
			bool found = format->recognize && format_holds(format, *subject) &&
						 format->recognize(reader, *subject, line, &ahead);

			after->starved = ahead.starved;
			if (ahead.starved)
				return NULL;
			if (found)
				return format;
		}
	return NULL;
}

/* The header that a file would have had, whose first line is `line`. */
static Span
header_of_columns(Strings columns, Span line)
{
	Span delimiter = guess_delimiter(line, columns.count);
	StringInfoData header;

	if (delimiter.length == 0 || !strchr(",;\t", delimiter.data[0]))
		delimiter = span_of("|");
	initStringInfo(&header);
	for (int i = 0; i < columns.count; i++)
		appendStringInfo(&header, "%.*s%s", i > 0 ? delimiter.length : 0, delimiter.data,
						 columns.items[i]);
	return (Span){header.data, header.len};
}

static const Format *
recognize_record(const JsonRecord *record, Subject first, Subject last, Subject *subject)
{
	for (const Format *format = formats; format->name; format++)
		for (*subject = first; *subject <= last; (*subject)++)
			if (format->recognize_json && format_holds(format, *subject) &&
				format->recognize_json(*subject, record))
				return format;
	return NULL;
}

/* By the first record or else by the first list, which is then empty. */
static const Format *
detect_json(Reader *reader, Subject first, Subject last, Subject *subject)
{
	Lines *lines = &reader->lines, top = *lines;
	JsonPlace place = {0};
	JsonRecord shown = {0};

	while (!lines->starved && shown.node == NULL && (shown.list == NULL || place.list != 0) &&
		   (lines->rest.length > 0 || lines->partial))
	{
		JsonRecord record;

		if (json_stream_take(lines, &place, &record) && strcmp(record.list, "errors") != 0)
			shown = record;
	}
	top.starved = lines->starved;
	*lines = top;
	return shown.list && !top.starved ? recognize_record(&shown, first, last, subject) : NULL;
}

static const Format *
detect_text(Reader *reader, Subject first, Subject last, Subject *subject)
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	const Format *format = NULL;
	Lines lines = reader->lines;
	Strings columns = reader->options.columns;
	int left = columns.count > 0 ? 1 : MAX_TITLE_LINES;

	for (Span line; !format && !lines.starved && left-- > 0 && lines_next_filled(&lines, &line);)
	{
		if (columns.count > 0)
			format = recognize_line(reader, header_of_columns(columns, line), &(Lines){0}, first,
									last, subject);
		else
			format = recognize_line(reader, line, &lines, first, last, subject);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	reader->lines.starved = lines.starved;
	return format;
}

static const Format *
detect(Reader *reader, Subject first, Subject last, Subject *subject)
{
	if (json_stream_begins(&reader->lines))
		return detect_json(reader, first, last, subject);
	return reader->lines.starved ? NULL : detect_text(reader, first, last, subject);
}

const Format *
format_of_file(Reader *reader)
{
	Subject subject;

	return detect(reader, 0, SUBJECTS - 1, &subject);
}

static Roles
required_roles(Subject subject)
{
	Roles roles = 0;

	for (Role role = 0; role < ROLES; role++)
		if (role_infos[role].subject == subject && role_infos[role].need == ROLE_REQUIRED)
			roles |= ROLE_BIT(role);
	return roles;
}

/* An answer in SQL reads no file. */
static const char *
header_advice(Caller caller, Subject subject)
{
	const char *roles = "the option \"roles\"", *header = "\"columns\"";

	if (caller == CALLER_COMMAND)
	{
		roles = "--column";
		header = subject == SUBJECT_SHARES ? "--shares-header" : "--header";
	}
	return psprintf(
		"Name other headings with %s, and the columns of a file without a header with %s.", roles,
		header);
}

static void __attribute__((noreturn))
refuse_unknown(const Reader *reader, Subject subject, Span first_line)
{
	/* A header of the user's own, or else the command to run. */
	static const char *const examples[SUBJECTS] = {
		[SUBJECT_JOBS] = "share,status,amount", [SUBJECT_SHARES] = "name,parent,weight",
		[SUBJECT_NODES] = "node,cpus,memory",	[SUBJECT_PARTITIONS] = "scontrol show partitions",
		[SUBJECT_QOS] = "sacctmgr -P show qos", [SUBJECT_SETTINGS] = "scontrol show config",
		[SUBJECT_GRANTS] = "share,amount",		[SUBJECT_PRICES] = "resource,price",
	};
	StringInfoData known;

	initStringInfo(&known);
	for (const Format *format = formats; format->name; format++)
		if (format_holds(format, subject) && !strstr(known.data, format->name))
			appendStringInfo(&known, "%s%s", known.len > 0 ? ", " : "", format->name);

	if (first_line.data == NULL)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("this is JSON, but no scheduler's list of %s", subject_names[subject]),
				errdetail("The formats that hold %s are: %s.", subject_names[subject], known.data));
	if (memchr(first_line.data, '\0', first_line.length))
		ereport(
			ERROR, errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
			errmsg("this is not UTF-8 text: its first line has a zero byte"),
			errhint(
				"Name its encoding with --encoding, such as utf-16. Unpack a compressed file, and save a workbook as CSV."));
	if (!format_holds(format_named("csv"), subject))
		refuse_file("this is not the output of %s", examples[subject]);
	if (subject == SUBJECT_PRICES || subject == SUBJECT_GRANTS)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("no line is a header such as %s", examples[subject]),
				errhint("Name other headings with %s.",
						roles_advice(reader->options.caller, required_roles(subject))));
	if (reader->options.columns.count > 0)
		refuse_file("the columns that were named are neither Slurm's nor such as %s",
					examples[subject]);
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("no line is a header such as %s, or one of Slurm's", examples[subject]),
			errdetail("The formats that hold %s are: %s. A header is among the first %d lines.",
					  subject_names[subject], known.data, MAX_TITLE_LINES),
			errhint("%s", header_advice(reader->options.caller, subject)));
}

/* The one of that name that reads the subject from text. */
static const Format *
format_chosen(const char *name, Subject subject)
{
	for (const Format *format = formats; format->name; format++)
		if (strcmp(format->name, name) == 0 && format->recognize && format_holds(format, subject))
			return format;
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("the format %s holds no %s", name, subject_names[subject]));
}

bool
reader_find_format(Reader *reader, Subject subject)
{
	Lines top = reader->lines;
	Subject held = subject;
	Span first_line = {0};
	const Format *format = reader->options.format;
	bool is_json = !(format && format->is_users_own) && json_stream_begins(&top);

	if (top.starved || (!is_json && !lines_next_filled(&top, &first_line)))
	{
		reader->lines.starved = top.starved;
		return false;
	}

	/* JSON shows what it is. */
	format = format && !is_json ? format_chosen(format->name, subject) : NULL;
	if (format == NULL)
		format = detect(reader, subject, subject, &held);
	if (format == NULL && !reader->lines.starved)
		format = detect(reader, 0, SUBJECTS - 1, &held);
	if (reader->lines.starved)
		return false;
	if (format == NULL || (held != subject && format->is_users_own))
		refuse_unknown(reader, subject, first_line);
	if (held != subject)
		refuse_file("this is %s, which holds %s and not %s", format->title, subject_names[held],
					subject_names[subject]);
	reader->format = format;
	return true;
}
