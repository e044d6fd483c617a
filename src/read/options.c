/* The options of read_jobs, read_shares and read_nodes. */
#include "read/options.h"

#include "read/cells.h"
#include "read/formats.h"

/* A list, or one string with commas, as sacct's --format takes it; or with bars, as it prints it. */
static Strings
column_names(const JsonNode *node)
{
	VECTOR(const char *) names = {0};

	if (node->kind != JSON_STRING)
		return json_strings(node);

	char separator = strchr(node->text, ',') ? ',' : '|';

	for (Span rest = span_of(node->text); rest.data;)
	{
		Span name = span_trim(span_split(&rest, separator));

		CHECK_FOR_INTERRUPTS();
		*vector_push(names) = span_copy(span_split(&name, '%'));
	}
	return (Strings){names.items, names.count};
}

/* A column may go without a name, but not all of them. An empty list is like none. */
static Strings
read_columns(const JsonNode *node, Caller caller)
{
	Strings columns = column_names(node);
	bool has_name = false;

	for (int i = 0; i < columns.count; i++)
	{
		if (columns.items[i] == NULL)
			columns.items[i] = "";
		has_name |= span_trim(span_of(columns.items[i])).length > 0;
	}
	if (columns.count > 0 && !has_name)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the list of columns has no name in it"),
				errhint("Give %s a list such as share,status,amount.",
						caller == CALLER_COMMAND ? "--header or --shares-header"
												 : "the option \"columns\""));
	return columns;
}

ReadOptions
read_options(const JsonNode *object, pg_tz *default_zone, Caller caller)
{
	enum
	{
		FORMAT,
		TIMEZONE,
		COLUMNS,
		ROLE_HEADINGS,
		DECIMAL,
		DATES,
		FILE_NAME,
		PYSS,
		RESOURCES,
		QOS,
		TIME_LIMITS,
		RUNTIMES,
		SCHEDULER_CONFIG,
		POOL_CPUS,
		NOW,
		KEYS
	};
	static const char *const keys[] = {"format",		   "timezone",	"columns",	   "roles",
									   "decimal",		   "dates",		"file",		   "pyss",
									   "resources",		   "qos",		"time_limits", "runtimes",
									   "scheduler_config", "pool_cpus", "now",		   NULL};
	static const char *const marks[] = {"comma", "point", NULL};
	static const Evidence shown_marks[] = {SHOWS_DECIMAL_COMMA, SHOWS_DECIMAL_POINT};
	static const char *const orders[] = {"dmy", "mdy", NULL};
	static const Evidence shown_orders[] = {SHOWS_DAY_FIRST, SHOWS_MONTH_FIRST};
	const JsonNode *members[KEYS];
	ReadOptions options = {.caller = caller, .zone = default_zone};

	if (!json_given(object))
		return options;
	json_members(object, keys, 0, members);
	if (json_given(members[FORMAT]))
		options.format = format_named(json_string(members[FORMAT]));
	if (json_given(members[TIMEZONE]))
		options.zone = zone_named(json_string(members[TIMEZONE]));
	if (json_given(members[COLUMNS]))
		options.columns = read_columns(members[COLUMNS], caller);
	if (json_given(members[DECIMAL]))
		options.stated |= shown_marks[choose("decimal mark", json_string(members[DECIMAL]), marks)];
	if (json_given(members[DATES]))
		options.stated |=
			shown_orders[choose("order of dates", json_string(members[DATES]), orders)];
	options.roles = role_choices(members[ROLE_HEADINGS]);
	options.file = json_string_or_null(members[FILE_NAME]);
	options.pyss = json_flag(members[PYSS]);
	options.resources = json_flag(members[RESOURCES]);
	options.qos = json_flag(members[QOS]);
	options.time_limits = json_flag(members[TIME_LIMITS]);
	options.runtimes = json_flag(members[RUNTIMES]);
	options.scheduler_config = span_of(json_string_or_null(members[SCHEDULER_CONFIG]));
	if (json_given(members[POOL_CPUS]))
		options.pool_cpus = Min(json_amount(members[POOL_CPUS]), PG_INT32_MAX);
	options.has_now = json_given(members[NOW]);
	if (options.has_now && !time_from_text(json_string(members[NOW]), options.zone, &options.now))
		json_fail(members[NOW], "\"now\" needs a time, not \"%s\"", members[NOW]->text);
	return options;
}
