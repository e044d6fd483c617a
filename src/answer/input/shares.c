#include "answer/input/shares.h"

#include "access/xact.h"

#include "answer/input/capacity.h"
#include "common/encoding_sql.h"
#include "time/tally.h"
#include "read/csv/csv.h"

FILE_READER(read_shares, ShareRecords, reader_shares);

static void
read_rows(Reader *reader, void *call)
{
	*(ShareRecords *) ((FileCall *) call)->result = csv_read_shares(reader);
}

/* The user may have added columns to the present tree. */
static void
read_table(Shares *shares, const UserTable *table)
{
	const UserTable *history =
		is_kept_by_load(table->oid) ? user_table_beside(table, HISTORY_SUFFIX) : NULL;
	ReadOptions reading = question_reading(shares->question, table->name, OPTIONS);

	shares->source = table->name;
	if (history)
		user_table_read(history, table, &reading, read_rows, &shares->records);
	else
		user_table_read(table, NULL, &reading, read_rows, &shares->records);
}

/* HTCondor's quotas may be in cpus of the whole pool. A plain capacity is of the resource that is counted. */
static double
pool_cpus(const Question *question)
{
	const char *capacity = option(question, OPTION_CAPACITY);
	double cpus = NAN;

	if (capacity && (strchr(capacity, '=') ||
					 counts(counting_new(resources_asked_for(question))->items, "cpu")))
		cpus = capacity_given(question, counting_new((Strings){(const char *[]){"cpu"}, 1})->items);
	return isnan(cpus) ? 0 : Min(cpus, PG_INT32_MAX);
}

static void
read_file(Shares *shares, const TextFile *file)
{
	ReadOptions reading = question_reading(shares->question, file->name, OPTION_SHARES_HEADER);

	shares->source = file->name;
	if (strspn(file->content.data, " \t\r\n" BYTE_ORDER_MARK) == (size_t) file->content.len)
		refuse("%s: the file is empty", file->name);
	reading.purpose = FOR_PRESENT;
	reading.pool_cpus = pool_cpus(shares->question);
	file_read(file, &reading, read_shares, &shares->records);
}

static Span
text_of(Span utf8)
{
	return utf8.length > 0 ? utf8_to_server(utf8) : (Span){0};
}

static ShareSettings
settings_of(const ShareRecord *record)
{
	ShareSettings settings = DEFAULT_SHARE_SETTINGS;

	settings.weight = record->weight;
	if (record->options.length > 0)
		share_settings_apply(&settings,
							 json_parse_argument(span_copy(text_of(record->options)), "options"));
	return settings;
}

static const DatedShares *
date_records(ShareRecords records)
{
	DatedShares *dated = dated_shares_new();
	ShareTreeBuilder *plain = share_tree_builder();
	bool has_dates = false;

	for (int i = 0; i < records.count; i++)
		has_dates |= records.items[i].valid_from != NO_TIME || records.items[i].valid_to != NO_TIME;
	for (const ShareRecord *record = records.items; record < records.items + records.count;
		 record++)
	{
		ShareSettings settings = settings_of(record);
		Period holds = {record->valid_from == NO_TIME ? DT_NOBEGIN : record->valid_from,
						record->valid_to};

		CHECK_FOR_INTERRUPTS();
		if (has_dates)
			dated_shares_add(dated, text_of(record->name), text_of(record->parent), &settings,
							 holds);
		else
			share_tree_add(plain, text_of(record->name), text_of(record->parent), &settings);
	}
	if (!has_dates)
		return dated_shares_of_tree(share_tree_build(plain));
	dated = dated_shares_finish(dated);
	dated_shares_keep_trees(dated);
	return dated;
}

/* A plan or a replay of a file's jobs is not of the database's shares, and shares would narrow the policies that `cpus` compares. */
static bool
takes_usual_table(const Question *question, const TextFile *file)
{
	bool has_files_of_jobs = question->files->pile && !question->files->site;

	if (file)
		return question->files->site && site_gives_shares(question);
	if (asks_for(question, REPLAY) && option_given(question, OPTION_CPUS))
		return false;
	return !(asks_for(question, PLANNERS | REPLAY) && has_files_of_jobs);
}

Shares *
shares_of_file(Question *question, const TextFile *file)
{
	Shares *shares = palloc0(sizeof(Shares));

	shares->question = question;
	read_file(shares, file);
	SPEAKING_OF(shares->source, shares->dated = date_records(shares->records));
	return shares;
}

/* Of a loaded site, the file has the usage and the limits, and the table has the tree with its past. */
Shares *
shares_open(Question *question)
{
	Shares *shares = palloc0(sizeof(Shares));
	const TextFile *file = file_of(question, FILE_SHARES);
	const UserTable *table = NULL;

	shares->question = question;
	if (option_given(question, OPTION_SHARES_TABLE))
		table = user_table_require(question, OPTION_SHARES_TABLE);
	else if (takes_usual_table(question, file))
		table = user_table_find(question, OPTION_SHARES_TABLE);

	if (table)
		read_table(shares, table);
	else if (file)
		read_file(shares, file);
	else
		return NULL;
	SPEAKING_OF(shares->source, shares->dated = date_records(shares->records));
	if (table && file)
		shares->records = shares_of_file(question, file)->records;
	if (shares->records.count == 0)
		caveat(question, "%s: no share was found", shares->source);
	return shares;
}

Shares *
shares_of_tree(Question *question, const ShareTree *tree)
{
	Shares *shares = palloc0(sizeof(Shares));

	shares->question = question;
	shares->dated = dated_shares_of_tree(tree);
	return shares;
}

Shares *
shares_alike(Question *question, const NameTable *names)
{
	ShareTreeBuilder *builder = share_tree_builder();
	ShareSettings settings = DEFAULT_SHARE_SETTINGS;

	settings.weight = 1;
	for (int i = 0; i < names->entries.count; i++)
		if (names->entries.items[i]->length > 0)
			share_tree_add(builder, name_table_name(names, names->entries.items[i]), (Span){0},
						   &settings);
	return shares_of_tree(question, share_tree_build(builder));
}

/* A tree that the user has loaded since a site holds for its queue too. */
static TimestampTz
time_of_tree(const Question *question)
{
	bool is_own = question->files->site && !site_gives_shares(question) &&
				  !option_given(question, OPTION_SHARES) && !option_given(question, OPTION_NOW);

	return is_own ? GetCurrentTransactionStartTimestamp() : question->now;
}

const ShareTree *
shares_now(const Shares *shares)
{
	TimestampTz now = time_of_tree(shares->question);
	const ShareTree *volatile tree = NULL;

	SPEAKING_OF(shares->source, tree = dated_tree_at(shares->dated, now));
	if (tree->count == 0 && shares->records.count > 0)
		caveat(shares->question, "%s: no share is valid at %s", shares->source,
			   timestamptz_to_str(now - now % USECS_PER_SEC));
	return tree;
}

static void
find_changes(const Shares *shares, Period period, Changes *changes)
{
	for (Stretches *stretches = stretches_begin(shares->dated, period); stretches_next(stretches);)
		if (stretches->during.start > period.start)
			*vector_push(*changes) = stretches->during.start;
}

Changes
shares_changes(const Shares *shares, Period period)
{
	Changes *changes = palloc0(sizeof(Changes));

	SPEAKING_OF(shares->source, find_changes(shares, period, changes));
	return *changes;
}

Branches
shares_branches(const Shares *shares, Period period, Strings tops)
{
	Stretches *stretches = stretches_begin(shares->dated, period);
	Tally **tallies = new_array(Tally *, tops.count);
	Branches branches = {0};

	for (int i = 0; i < tops.count; i++)
		tallies[i] = tally_new(span_of(tops.items[i]));
	while (stretches_next(stretches))
		for (int i = 0; i < tops.count; i++)
			tally_add_tree(tallies[i], stretches->tree);
	for (int i = 0; i < tops.count; i++)
		*vector_push(branches) =
			(Branch){tops.items[i], tally_tree(tallies[i], stretches->tree), tallies[i]->above};
	return branches;
}

const ShareTree *
shares_over(const Shares *shares, Period period, Span under)
{
	const char *top = span_copy(under);

	if (shares->dated->fixed && top == NULL)
		return shares->dated->fixed;
	return shares_branches(shares, period, (Strings){&top, 1}).items->tree;
}
