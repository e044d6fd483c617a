/* Whole files, in one format or in whichever is found. */
#include "targets.h"

#include "common/hashfn.h"
#include "read/reader_sql.h"
#include "read/slurm/events.h"
#include "read/swf/swf.h"
#include "resource/resources.h"

uint32
input_hash(Span input)
{
	return hash_bytes((const unsigned char *) input.data, input.length);
}

static Span
take_line(Span *input)
{
	Span line = span_split(input, '\n');

	if (input->data == NULL)
		*input = span_of("");
	return line;
}

ReadOptions
take_options(const Target *target, Span *input)
{
	Span line = span_skip(input, "#!") ? take_line(input) : span_of("{}");
	ReadOptions options =
		read_options(is_text(line) ? json_parse_argument(span_copy(line), "options") : NULL, NULL,
					 CALLER_READER);

	options.purpose = target->purpose;
	options.use = target->purpose == FOR_LOAD || target->purpose == FOR_PERIOD;
	options.needs_use = target->purpose == FOR_PERIOD;
	if (target->format)
		options.format = target->format;
	return options;
}

/* Only the rows of read_jobs come from a text argument. */
static void
read_jobs_with(const ReadOptions *options, Span file)
{
	PieceReader *pieces = pieces_resume(options, (Span){0});

	pieces->reader->server_text = options->purpose == FOR_ROWS && is_text(file);
	reader_run_piece(pieces, file, true);
	check_jobs(&pieces->jobs);

	int rows = pieces->jobs.count;

	jobs_split(&pieces->jobs, pieces->log_end);

	/* A load refuses rows that are each sound, if its table could not keep them apart. */
	allow_error(options->purpose == FOR_LOAD ? ERRCODE_CARDINALITY_VIOLATION : 0);
	jobs_settle(&pieces->jobs, options->purpose == FOR_LOAD ? MERGE_BY_KEY : MERGE_REPEATS);
	allow_error(0);
	if (rows > 1)
		check_jobs(&pieces->jobs);
}

static void
read_jobs(const Target *target, Span input)
{
	ReadOptions options = take_options(target, &input);

	read_jobs_with(&options, input);
}

/* The purpose has a say in which format is found. A given one is read for rows, and for one other. */
void
fuzz_jobs(const Target *target, Span input)
{
	Purpose other = 1 + input_hash(input) % (PURPOSES - 1);

	for (Target own = *target; own.purpose < PURPOSES; own.purpose++)
		if (own.format == NULL || own.purpose == FOR_ROWS || own.purpose == other)
			run_statement(read_jobs, &own, input);
}

/* The first line gives the columns argument of sacct_jobs, with commas; an empty name stands for NULL. */
void
fuzz_sacct_columns(const Target *target, Span input)
{
	VECTOR(const char *) names = {0};

	for (Span rest = take_line(&input); rest.data;)
	{
		Span name = span_split(&rest, ',');

		*vector_push(names) = name.length > 0 ? span_copy(name) : NULL;
	}
	read_jobs_with(
		&(ReadOptions){.format = format_named("sacct"), .columns = {names.items, names.count}},
		input);
}

static void
check_shares(Reader *reader, void *file)
{
	ShareRecords shares = reader_shares(reader, *(const Span *) file);

	for (int i = 0; i < shares.count; i++)
	{
		check_text(shares.items[i].name);
		check_text(shares.items[i].parent);
		check_json(shares.items[i].options);
		check_json(shares.items[i].limits);
	}
}

static void
check_nodes(Reader *reader, void *file)
{
	NodeRecords nodes = reader_nodes(reader, *(const Span *) file);

	for (int i = 0; i < nodes.count; i++)
	{
		const NodeRecord *node = nodes.items[i];

		check_text(node->name);
		check_text(node->state);
		for (int k = 0; k < node->partitions.count; k++)
			check_text(span_of(node->partitions.items[k]));
		check_value_text(&resources_type, node->total);
		check_value_text(&resources_type, node->available);
		check_json(node->details);
	}
}

void
fuzz_shares(const Target *target, Span input)
{
	ReadOptions options = take_options(target, &input);

	reader_run(reader_new(&options), check_shares, &input);
}

void
fuzz_nodes(const Target *target, Span input)
{
	ReadOptions options = take_options(target, &input);

	reader_run(reader_new(&options), check_nodes, &input);
}

static void
check_grants(Reader *reader, void *file)
{
	GrantRecords grants = reader_grants(reader, *(const Span *) file);

	for (int i = 0; i < grants.count; i++)
	{
		const GrantRecord *grant = &grants.items[i];

		check_text(grant->share);
		check_text(grant->resource);
		if (!(grant->amount >= 0) || (grant->from != NO_TIME && grant->to <= grant->from))
			fail("a grant is negative or reversed", span_copy(grant->share));
	}
}

void
fuzz_grants(const Target *target, Span input)
{
	ReadOptions options = take_options(target, &input);

	reader_run(reader_new(&options), check_grants, &input);
}

static void
check_prices(Reader *reader, void *file)
{
	PriceList list = reader_prices(reader, *(const Span *) file);

	for (int i = 0; i < list.rows.count; i++)
	{
		const Price *price = &list.rows.items[i];
		char *end;

		check_text(span_of(price->resource));
		check_text(price->partition);
		check_text(price->qos);
		if (!(strtod(price->figure, &end) >= 0) || *end != '\0' || period_is_empty(price->dates))
			fail("a price is negative, no number or reversed", price->figure);
		if (prices_match(&list, price->resource, price->partition, price->qos, price->dates.start)
				.price == NULL)
			fail("no price holds where one is given", price->figure);
	}
}

void
fuzz_prices(const Target *target, Span input)
{
	ReadOptions options = take_options(target, &input);

	reader_run(reader_new(&options), check_prices, &input);
}

static void
check_events(Reader *reader, void *file)
{
	Span content = *(const Span *) file;

	reader->lines = (Lines){content};
	if (span_contains(content, "Account"))
	{
		sacctmgr_association_ids(reader);
		return;
	}

	EventRecords events =
		span_contains(content, "Flags") ? sacctmgr_reservations(reader) : sacctmgr_events(reader);

	for (int i = 0; i < events.count; i++)
	{
		check_text(events.items[i].name);
		check_text(events.items[i].nodes);
		check_value_text(&resources_type, events.items[i].resources);
	}
}

void
fuzz_events(const Target *target, Span input)
{
	reader_run(reader_new(&(ReadOptions){0}), check_events, &input);
}

/* swf_jobs casts the whole fields to bigint. */
void
fuzz_swf_fields(const Target *target, Span input)
{
	Lines lines = {input};

	for (double fields[SWF_FIELDS]; swf_next(&lines, fields);)
		for (int i = 0; i < SWF_FIELDS; i++)
			if (!swf_is_fractional(i) && !isnan(fields[i]) &&
				(double) (int64) fields[i] != fields[i])
				fail("a field is not whole", float_text(fields[i]));
}
