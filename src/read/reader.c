#include "read/reader.h"

/* A few bytes can name a million nodes, so the size of a file is no bound. */
#define MAX_NODE_BYTES (500 << 20)

Reader *
reader_new(const ReadOptions *options)
{
	Reader *reader = palloc0(sizeof(Reader));

	reader->options = *options;
	reader->cells.clock.zone = options->zone;
	reader->cells.stated = options->stated;
	reader->cells.caller = options->caller;
	for (Role role = 0; role < ROLES; role++)
		reader->time_units[role] = 1;
	reader->machine_cpus = NO_COUNT;
	table_init(&reader->table, &reader->lines);
	return reader;
}

void
reader_take_time_unit(Reader *reader, Role role, Span heading)
{
	double unit = TIME_LENGTH_ROLES & ROLE_BIT(role) ? heading_take_time_unit(&heading) : 0;

	if (unit > 0)
		reader->time_units[role] = unit;
}

/* A piece may stop inside a character. */
static Span
whole_characters(const Lines *lines)
{
	Span text = lines->rest;

	while (lines->partial && text.length > 0 && IS_HIGHBIT_SET(text.data[text.length - 1]))
		text.length--;
	return text;
}

/* A scheduler prints a job's name in whatever encoding its owner's terminal had. */
void
reader_check_bytes(Reader *reader)
{
	Lines *lines = &reader->lines;
	Span text = whole_characters(lines);
	int valid = reader->server_text ? text.length : utf8_valid_length(text);
	Note *note = &reader->found.notes[NOTE_INVALID_BYTES];
	StringInfoData repaired;

	reader->check_bytes = valid < text.length && reader->format->is_users_own;
	if (valid == text.length || reader->format->is_users_own)
		return;

	initStringInfo(&repaired);
	utf8_append_repaired(&repaired, text);
	appendBinaryStringInfo(&repaired, text.data + text.length, lines->rest.length - text.length);
	lines->rest = (Span){repaired.data, repaired.len};
	lines->newline = NULL;
	if (note->count == 0)
	{
		note->count = 1;
		lines_locate(lines, repaired.data + valid, &note->line);
	}
}

void
reader_finish(Reader *reader)
{
	reader->lines.current = 0;
	if (reader->format && reader->format->recognize_json)
		json_stream_close(&reader->lines, &reader->found.json);
}

/* A file that is here whole. It is read once or, if a value was in doubt, twice. */
typedef struct Passes
{
	Span content;
	Subject subject;
	int count;
	Lines lines; /* as they were before the first */
	Findings found;
} Passes;

/* Whether the format's reader is to be called, perhaps once more. */
static bool
next_pass(Reader *reader, Passes *passes)
{
	passes->count++;
	if (passes->count == 1)
	{
		reader->lines = (Lines){passes->content};
		if (!reader_find_format(reader, passes->subject))
			return false;
		reader_check_bytes(reader);
		passes->lines = reader->lines;
		passes->found = reader->found;
		return true;
	}
	if (passes->count == 2 && reader->cells.in_doubt)
	{
		reader->cells.evidence |= SHOWS_ALL;
		reader->cells.in_doubt = false;
		reader->lines = passes->lines;
		reader->found = passes->found;
		return true;
	}
	reader_finish(reader);
	return false;
}

ShareRecords
reader_shares(Reader *reader, Span content)
{
	ShareRecords shares = {0};

	for (Passes passes = {content, SUBJECT_SHARES}; next_pass(reader, &passes);)
		shares = reader->format->read_shares(reader);
	return shares;
}

NodeRecords
reader_nodes(Reader *reader, Span content)
{
	NodeRecords nodes = {0};

	for (Passes passes = {content, SUBJECT_NODES}; next_pass(reader, &passes);)
		nodes = reader->format->read_nodes(reader);
	return nodes;
}

PartitionRecords
reader_partitions(Reader *reader, Span content)
{
	PartitionRecords partitions = {0};

	for (Passes passes = {content, SUBJECT_PARTITIONS}; next_pass(reader, &passes);)
		partitions = reader->format->read_partitions(reader);
	return partitions;
}

QosRecords
reader_qos(Reader *reader, Span content)
{
	QosRecords qos = {0};

	for (Passes passes = {content, SUBJECT_QOS}; next_pass(reader, &passes);)
		qos = reader->format->read_qos(reader);
	return qos;
}

SettingRecords
reader_settings(Reader *reader, Span content)
{
	SettingRecords settings = {0};

	for (Passes passes = {content, SUBJECT_SETTINGS}; next_pass(reader, &passes);)
		settings = reader->format->read_settings(reader);
	return settings;
}

GrantRecords
reader_grants(Reader *reader, Span content)
{
	GrantRecords grants = {0};

	for (Passes passes = {content, SUBJECT_GRANTS}; next_pass(reader, &passes);)
		grants = reader->format->read_grants(reader);
	return grants;
}

PriceList
reader_prices(Reader *reader, Span content)
{
	PriceList prices = {0};

	for (Passes passes = {content, SUBJECT_PRICES}; next_pass(reader, &passes);)
		prices = reader->format->read_prices(reader);
	return prices;
}

void
count_node_bytes(Reader *reader, int bytes)
{
	if (reader->scouting || reader->cells.in_doubt)
		return;
	reader->found.node_bytes += bytes;
	if (reader->found.node_bytes > MAX_NODE_BYTES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the jobs' lists of nodes expand to more than %d MB", MAX_NODE_BYTES >> 20));
}
