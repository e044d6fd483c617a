#include "read/reader.h"

Reader *
reader_new(const ReadOptions *options)
{
	Reader *reader = palloc0(sizeof(Reader));

	reader->options = *options;
	reader->cells.clock.zone = options->zone;
	reader->cells.stated = options->stated;
	reader->machine_cpus = NO_COUNT;
	table_init(&reader->table, &reader->lines);
	return reader;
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

	reader->check_bytes = valid < text.length && reader->format->own;
	if (valid == text.length || reader->format->own)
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

static bool
begin_whole_file(Reader *reader, Span content, Subject subject)
{
	reader->lines = (Lines){content};
	if (!reader_find_format(reader, subject))
		return false;
	reader_check_bytes(reader);
	return true;
}

/* Where reading began. */
typedef struct Start
{
	Lines lines;
	Findings found;
} Start;

/* If a value was in doubt, go back to the start, now that the whole file has shown what it can. */
static bool
must_read_again(Reader *reader, const Start *start)
{
	if (!reader->cells.in_doubt)
		return false;
	reader->cells.evidence |= SHOWS_ALL;
	reader->cells.in_doubt = false;
	reader->lines = start->lines;
	reader->found = start->found;
	return true;
}

ShareRecords
reader_shares(Reader *reader, Span content)
{
	if (!begin_whole_file(reader, content, SUBJECT_SHARES))
		return (ShareRecords){0};

	const Start start = {reader->lines, reader->found};
	ShareRecords shares = reader->format->read_shares(reader);

	if (must_read_again(reader, &start))
		shares = reader->format->read_shares(reader);
	reader_finish(reader);
	return shares;
}

NodeRecords
reader_nodes(Reader *reader, Span content)
{
	if (!begin_whole_file(reader, content, SUBJECT_NODES))
		return (NodeRecords){0};

	const Start start = {reader->lines, reader->found};
	NodeRecords nodes = reader->format->read_nodes(reader);

	if (must_read_again(reader, &start))
		nodes = reader->format->read_nodes(reader);
	reader_finish(reader);
	return nodes;
}

PartitionRecords
reader_partitions(Reader *reader, Span content)
{
	if (!begin_whole_file(reader, content, SUBJECT_PARTITIONS))
		return (PartitionRecords){0};

	PartitionRecords partitions = reader->format->read_partitions(reader);

	reader_finish(reader);
	return partitions;
}

QosRecords
reader_qos(Reader *reader, Span content)
{
	if (!begin_whole_file(reader, content, SUBJECT_QOS))
		return (QosRecords){0};

	QosRecords qos = reader->format->read_qos(reader);

	reader_finish(reader);
	return qos;
}

SettingRecords
reader_settings(Reader *reader, Span content)
{
	if (!begin_whole_file(reader, content, SUBJECT_SETTINGS))
		return (SettingRecords){0};

	SettingRecords settings = reader->format->read_settings(reader);

	reader_finish(reader);
	return settings;
}

GrantRecords
reader_grants(Reader *reader, Span content)
{
	if (!begin_whole_file(reader, content, SUBJECT_GRANTS))
		return (GrantRecords){0};

	const Start start = {reader->lines, reader->found};
	GrantRecords grants = reader->format->read_grants(reader);

	if (must_read_again(reader, &start))
		grants = reader->format->read_grants(reader);
	reader_finish(reader);
	return grants;
}

PriceList
reader_prices(Reader *reader, Span content)
{
	if (!begin_whole_file(reader, content, SUBJECT_PRICES))
		return (PriceList){0};

	const Start start = {reader->lines, reader->found};
	PriceList prices = reader->format->read_prices(reader);

	if (must_read_again(reader, &start))
		prices = reader->format->read_prices(reader);
	reader_finish(reader);
	return prices;
}
