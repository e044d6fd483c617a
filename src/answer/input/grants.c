#include "answer/input/grants.h"

#include "utils/builtins.h"

#include "answer/input/selection.h"
#include "answer/input/shares.h"
#include "common/encoding_sql.h"
#include "read/grants.h"
#include "read/hours.h"
#include "read/slurm_duration.h"
#include "time/period.h"

/* After this many half-lives, a billionth of usage is left. */
#define ASKED_HALF_LIVES 30

static bool
are_named(const Question *question)
{
	return option_given(question, OPTION_GRANTS) || option_given(question, OPTION_GRANTS_TABLE);
}

static void
find_further_columns(GivenGrants *grants, const Table *table)
{
	grants->further.count = 0;
	for (int column = 0; column < table->names.count && !grants->from_slurm; column++)
		if (!table_reads(table, column) && table->names.items[column].length > 0)
			*vector_push(grants->further) = (FurtherColumn){table->names.items[column], column};
}

static void
read_content(Reader *reader, void *call)
{
	GivenGrants *grants = ((FileCall *) call)->result;

	grants->records = reader_grants(reader, ((FileCall *) call)->content);
	grants->from_slurm = reader->format && reader->format->from_slurm;
	find_further_columns(grants, &reader->table);
}

static void
read_rows(Reader *reader, void *call)
{
	GivenGrants *grants = ((FileCall *) call)->result;

	grants->records = csv_read_grants(reader);
	find_further_columns(grants, &reader->table);
}

static void
read_file(Question *question, GivenGrants *grants, const TextFile *file)
{
	ReadOptions reading = question_reading(question, file->name, OPTIONS);

	grants->source = file->name;
	reading.purpose = FOR_PRESENT;
	file_read(file, &reading, read_content, grants);
}

/* The view over slurmdbd's associations is known by its column of minutes. */
static void
read_table(Question *question, GivenGrants *grants, const UserTable *table)
{
	ReadOptions reading = question_reading(question, table->name, OPTIONS);

	grants->source = table->name;
	grants->from_slurm = user_table_column(table, "grp_tres_mins") >= 0;
	user_table_read(table, NULL, &reading, read_rows, grants);
}

static void
read_limits(Question *question, GivenGrants *grants)
{
	const Shares *shares = shares_open(question);

	grants->source = shares->source;
	grants->from_slurm = true;
	SPEAKING_OF(shares->source, grants->records = grants_of_shares(shares->records));
}

/* A file that no option names is the site's tree, where the shares are others. A table comes before a loaded site. */
static GivenGrants *
read_grants(Question *question)
{
	GivenGrants *grants = palloc0(sizeof(GivenGrants));
	bool takes_limits = !are_named(question) &&
						!(question->files->site && user_table_find(question, OPTION_GRANTS_TABLE));
	const TextFile *file =
		takes_limits || are_named(question) ? file_of(question, FILE_GRANTS) : NULL;

	grants->is_incidental = !asks_for(question, BUDGET) && !are_named(question);
	if (option_given(question, OPTION_GRANTS_TABLE))
		read_table(question, grants, user_table_require(question, OPTION_GRANTS_TABLE));
	else if (takes_limits && file_of(question, FILE_SHARES))
		read_limits(question, grants);
	if (grants->records.count == 0 && file)
		read_file(question, grants, file);
	if (grants->records.count == 0 && are_named(question))
		refuse("%s: no grant was found", grants->source);
	if (grants->records.count == 0 && asks_for(question, BUDGET) &&
		user_table_find(question, OPTION_GRANTS_TABLE))
		read_table(question, grants, user_table_find(question, OPTION_GRANTS_TABLE));
	if (grants->records.count == 0 && asks_for(question, BUDGET))
		refuse(
			"there are no grants. %s",
			question->options.by_command
				? "Name them with --grants or --grants-table, or set GrpTRESMins on Slurm's associations."
				: "Name their table with grants => 'NAME'.");
	if (grants->records.count == 0)
		grants->source = NULL;
	return grants;
}

static int
place_among(Strings names, const char *name)
{
	int place = names.count - 1;

	while (place >= 0 && strcmp(names.items[place], name) != 0)
		place--;
	return place;
}

const DatedGrants *
grants_of_resource(const GivenGrants *grants, const char *name)
{
	int place = grants ? place_among(grants->resources, name) : -1;

	return place >= 0 ? &grants->by_resource[place] : NULL;
}

/* By record. If none names its resource, they are of a single one that is asked for. */
static const char **
name_resources(const Question *question, GrantRecords records)
{
	const char **names = new_array(const char *, records.count);
	Strings asked = resources_asked_for(question);
	const char *plain = sort_distinct(asked.items, asked.count) == 1 ? asked.items[0] : "cpu";

	for (int i = 0; i < records.count; i++)
		if (records.items[i].resource.data)
			plain = "cpu";
	for (int i = 0; i < records.count; i++)
	{
		Span named = records.items[i].resource;

		CHECK_FOR_INTERRUPTS();
		names[i] =
			resource_folded(named.data ? resource_canonical_name(utf8_to_server(named)) : plain);
	}
	return names;
}

/* For budget, the option `resource` chooses among them. */
static Strings
choose_resources(Question *question, const GivenGrants *grants, const char **names)
{
	Strings had = {new_array(const char *, grants->records.count), grants->records.count};

	memcpy(had.items, names, had.count * sizeof(*names));
	had.count = sort_distinct(had.items, had.count);
	if (!asks_for(question, BUDGET) || !option_given(question, OPTION_RESOURCE))
		return had;

	Strings chosen = resources_asked_for(question);
	int asked = sort_distinct(chosen.items, chosen.count);
	const char *lacking = NULL;

	chosen.count = 0;
	for (int i = 0; i < asked; i++)
		if (place_among(had, chosen.items[i]) >= 0)
			chosen.items[chosen.count++] = chosen.items[i];
		else if (lacking == NULL)
			lacking = chosen.items[i];
	if (chosen.count == 0)
		refuse("%s: no grant is of the resource \"%s\"", grants->source, lacking);
	if (lacking)
		caveat(question, "%s: no grant is of the resource \"%s\"", grants->source, lacking);
	return chosen;
}

static TimestampTz
time_plus(TimestampTz time, Interval length)
{
	return DatumGetTimestampTz(DirectFunctionCall2(
		timestamptz_pl_interval, TimestampTzGetDatum(time), IntervalPGetDatum(&length)));
}

/* From the last reset of Slurm's usage to the next. Its weeks begin on Sunday, a day before the server's. */
static Period
reset_period(Question *question, TimestampTz at)
{
	static const struct
	{
		const char *setting;
		const char *unit;
		Interval length;
		int shift;
	} resets[] = {{"DAILY", "day", {.day = 1}},
				  {"WEEKLY", "week", {.day = 7}, 1},
				  {"MONTHLY", "month", {.month = 1}},
				  {"QUARTERLY", "quarter", {.month = 3}},
				  {"YEARLY", "year", {.month = MONTHS_PER_YEAR}}};
	const char *setting = controller_setting(question, "PriorityUsageResetPeriod");

	for (size_t i = 0; setting && i < lengthof(resets); i++)
	{
		if (pg_strcasecmp(setting, resets[i].setting) != 0)
			continue;

		TimestampTz start = time_plus(at - 1, (Interval){.day = resets[i].shift});

		start = DatumGetTimestampTz(DirectFunctionCall2(
			timestamptz_trunc, CStringGetTextDatum(resets[i].unit), TimestampTzGetDatum(start)));
		start = time_plus(start, (Interval){.day = -resets[i].shift});
		return (Period){start, time_plus(start, resets[i].length)};
	}
	return NO_DATES;
}

static void
sort_by_resource(Question *question, GivenGrants *grants)
{
	const char **names = name_resources(question, grants->records);
	bool has_period = asks_for(question, BUDGET) && option_given(question, OPTION_PERIOD);
	bool has_undated = false;
	Period usual = grants->from_slurm ? reset_period(question, grants->at) : NO_DATES;

	if (has_period)
		usual = period_named(option(question, OPTION_PERIOD), question->now, session_timezone);
	grants->resources = choose_resources(question, grants, names);
	if (grants->resources.count > MAX_COUNTED)
		refuse("grants may be of at most %d resources", MAX_COUNTED);
	for (int i = 0; i < grants->records.count; i++)
	{
		const GrantRecord *record = &grants->records.items[i];
		int place = place_among(grants->resources, names[i]);
		DatedGrant grant = {utf8_to_server(record->share),
							{record->from == NO_TIME ? DT_NOBEGIN : record->from, record->to},
							record->amount * SECS_PER_HOUR,
							i};

		CHECK_FOR_INTERRUPTS();
		if (place < 0)
			continue;
		if (!isfinite(grant.amount))
			refuse("%s: the grant of %s is too large", grants->source, quoted(grant.share));
		if (record->from == NO_TIME && record->to == NO_TIME)
		{
			grant.dates = usual;
			has_undated = true;
		}
		*vector_push(grants->by_resource[place]) = grant;
	}
	if (has_period && !has_undated)
		option_only_for(
			question, OPTION_PERIOD,
			psprintf(
				"grants without dates, and all of these have dates. For the figures of an earlier time, give %s.",
				option_name(question, OPTION_NOW)));
}

/* A grant to an account then pays for its users too, of whom some may have their own. */
static const ShareTree *
grow_tree(const GivenGrants *grants)
{
	ShareTreeBuilder *builder = share_tree_builder();
	ShareSettings settings = DEFAULT_SHARE_SETTINGS;
	NameTable names;

	settings.weight = 1;
	name_table_init(&names, 0);
	for (int place = 0; place < grants->resources.count; place++)
		for (int i = 0; i < grants->by_resource[place].count; i++)
			name_table_enter(&names, grants->by_resource[place].items[i].share);
	for (int i = 0; i < names.entries.count; i++)
	{
		const char *name = names.entries.items[i]->name, *slash = strrchr(name, '/');
		Span account = {name, slash ? (int) (slash - name) : 0};

		CHECK_FOR_INTERRUPTS();
		share_tree_add(builder, span_of(name),
					   name_table_find(&names, account) ? account : (Span){0}, &settings);
	}
	return share_tree_build(builder);
}

/* A budget of no usage tells what usage it would rest on. */
static void
find_start(GivenGrants *grants)
{
	grants->since = DT_NOEND;
	for (int place = 0; place < grants->resources.count; place++)
	{
		Budget budget = budget_make(
			&(BudgetInput){grants->tree, .at = grants->at, .listed = grants->by_resource[place]});

		for (const Terms *terms = budget.terms; terms < budget.terms + grants->tree->count; terms++)
			if (terms->own && terms->since == DT_NOBEGIN)
				grants->needs_all = true;
			else if (terms->own)
				grants->since = Min(grants->since, terms->since);
	}
}

/* Count against GrpTRESMins as Slurm does, as far as its settings are known. */
static void
follow_slurms_count(Question *question, GivenGrants *grants)
{
	const char *half_life = controller_setting(question, "PriorityDecayHalfLife");
	const char *type = controller_setting(question, "PriorityType");
	const char *tariff = tariff_of_site(question);
	int64 length = 0;

	if (type && strstr(type, "multifactor") == NULL)
		caveat(question, "Slurm does not enforce GrpTRESMins under PriorityType=%s", type);
	else if (half_life && !slurm_read_duration(span_of(half_life), SECS_PER_MINUTE, &length))
		refuse("PriorityDecayHalfLife is \"%s\", which is not a length of time", half_life);
	else if (half_life == NULL && grants->needs_all)
		caveat(
			question,
			"all jobs count against GrpTRESMins, though Slurm may have reset or decayed their usage. Ask with %s, or give budget %s.",
			site_advice(question), option_name(question, OPTION_PERIOD));
	grants->half_life = (double) Max(length, 0) / USECS_PER_SEC;
	if (tariff_needs_qos(tariff_open(question_new(BUDGET, false), tariff)))
		grants->usage_factors = tariff;
}

static void
settle(Question *question, GivenGrants *grants)
{
	Interval lookback = option_length(question, OPTION_LOOKBACK);
	const char *period = option(question, OPTION_PERIOD);

	grants->is_settled = true;
	grants->lookback = DatumGetFloat8(DirectFunctionCall2(
		interval_part, CStringGetTextDatum("epoch"), IntervalPGetDatum(&lookback)));
	grants->at = question->now;
	if (period && !asks_for(question, BUDGET))
		grants->at = Min(grants->at, period_named(period, question->now, session_timezone).end);
	sort_by_resource(question, grants);
	grants->tree = grow_tree(grants);
	find_start(grants);

	/* A page is not to ask sacct for all that it has ever seen, unless it is told to. */
	if (grants->is_incidental && grants->needs_all && option_given(question, OPTION_SLURM))
		grants->source = NULL;
	else if (grants->from_slurm)
		follow_slurms_count(question, grants);
}

TimestampTz
grants_time_before(const GivenGrants *grants, double seconds)
{
	if (seconds >= seconds_between(SetEpochTimestamp(), grants->at))
		return SetEpochTimestamp();
	return grants->at - (int64) (seconds * USECS_PER_SEC);
}

static void
add_needs(Question *question, const GivenGrants *grants)
{
	Needs *needs = &question->needs;
	TimestampTz start = grants->needs_all ? DT_NOBEGIN : grants->since;

	if (grants->half_life > 0)
		start = Max(start, grants_time_before(grants, ASKED_HALF_LIVES * grants->half_life));
	start = Min(start, grants_time_before(grants, grants->lookback));
	if (asks_for(question, BUDGET))
		needs->window = (Period){start, grants->at};
	else
		needs->window =
			(Period){Min(start, needs->window.start), Max(grants->at, needs->window.end)};

	for (int i = 0; i < grants->records.count && asks_for(question, BUDGET); i++)
		needs->named_cpus |= grants->records.items[i].resource.data != NULL;
	needs->time_limits = true;
	needs->qos |= grants->usage_factors != NULL;
	needs->resources |= grants->resources.count > 1 || !grants_of_resource(grants, "cpu");
	if (needs->resources)
		needs->site_files |= FILE_BIT(FILE_CONFIG) | FILE_BIT(FILE_NODES);
	if (grants_of_resource(grants, "billing"))
		needs->site_files |= FILE_BIT(FILE_PARTITIONS) | FILE_BIT(FILE_QOS);
}

/* A grant is spent by all jobs, whichever a page is about. */
static bool
are_wanted(const Question *question)
{
	bool is_page = option_is(question, OPTION_FORMAT, "html");
	const char *form =
		question->options.by_command ? "budget, or --format html" : "budget, or a page";

	if (asks_for(question, BUDGET) ||
		(is_page && asks_for(question, REPORT | HISTORY) && !selection_narrows(question)))
		return true;
	if (is_page)
		form = "a page about all jobs, not filtered or grouped by partition, QOS or status";
	option_only_for(question, OPTION_GRANTS, form);
	option_only_for(question, OPTION_GRANTS_TABLE, form);
	option_only_for(question, OPTION_LOOKBACK, form);
	return false;
}

void
grants_need(Question *question)
{
	if (!are_wanted(question))
		return;
	if (asks_for(question, BUDGET) && !are_named(question) && !site_gives_shares(question))
		question->needs.site_files |= FILE_BIT(FILE_GRANTS);
	if (!files_have_come(question, FILE_GRANTS))
		return;
	if (question->grants == NULL)
		question->grants = read_grants(question);

	GivenGrants *grants = question->grants;

	if (grants->records.count == 0)
		return option_only_for(
			question, OPTION_LOOKBACK,
			psprintf("a page with grants. Name them with %s.",
					 option_name(question, question->options.by_command ? OPTION_GRANTS
																		: OPTION_GRANTS_TABLE)));
	if (grants->from_slurm)
		question->needs.site_files |= FILE_BIT(FILE_CONFIG) | FILE_BIT(FILE_QOS);
	if (!grants->is_settled && files_have_come(question, FILE_QOS))
		settle(question, grants);
	if (grants->is_settled && grants->source)
		add_needs(question, grants);
}
