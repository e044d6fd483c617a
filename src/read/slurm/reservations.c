#include "read/slurm/reservations.h"

#include "common/json_text.h"
#include "common/wall_clock.h"
#include "read/hostlist.h"
#include "read/slurm/gres.h"
#include "read/slurm/node_state.h"
#include "read/slurm/options.h"
#include "read/slurm/site_values.h"

#define FIRST_KEY "ReservationName="
#define NO_RESERVATIONS "No reservations in the system"

#define DAYS_IN_WEEK 7
#define SUNDAY 0
#define SATURDAY 6

/* A few bytes can name a million nodes. */
#define MAX_RESERVED_NODES 10000000

enum
{
	START,
	END,
	NODES,
	FLAGS,
	STATE, /* every record has those up to here */
	CORES,
	TRES,
	ACCOUNTS,
	USERS,
	GROUPS,
	QOS,
	PARTITIONS,
	LICENCES,
	FACTS
};

static const Heading keys[] = {{"StartTime", START},   {"EndTime", END},
							   {"Nodes", NODES},	   {"Flags", FLAGS},
							   {"State", STATE},	   {"CoreCnt", CORES},
							   {"TRES", TRES},		   {"Accounts", ACCOUNTS},
							   {"Users", USERS},	   {"Groups", GROUPS},
							   {"QOS", QOS},		   {"AllowedPartitions", PARTITIONS},
							   {"Licenses", LICENCES}, {NULL}};

/* Returns whether a comment has begun, which is free text up to the next record. */
static bool
read_pairs(Span line, Span *facts, ReservationRecord *record)
{
	for (Span value, node = {0}; (value = take_word(&line)).length > 0;)
	{
		Span key = span_split(&value, '=');
		int fact = heading_role(keys, key);

		CHECK_FOR_INTERRUPTS();
		if (value.data == NULL)
			continue;
		if (span_is(key, "Comment"))
			return true;
		if (span_is(key, "NodeName"))
			node = value;
		else if (span_is(key, "CoreIDs") && node.length > 0 && !slurm_is_unset(value))
		{
			int64 cores = count_ranges(value);

			if (cores <= 0 || cores > PG_UINT16_MAX)
				refuse_value("CoreIDs", value, "a list like 0-3,8");
			*vector_push(record->parts) = (ReservedCpus){node, cores};
		}
		else if (fact != NO_COLUMN && facts[fact].data == NULL)
			facts[fact] = span_is(value, "(null)") ? span_of("") : value;
	}
	return false;
}

static TimestampTz
read_time(Reader *reader, const Span *facts, int fact)
{
	TimestampTz time;
	int64 epoch;
	bool is_time = span_to_integer(facts[fact], &epoch)
					   ? time_from_epoch((double) epoch, &time)
					   : cell_try_time(&reader->cells, facts[fact], &time);

	/* write_days adds up to a week. */
	if (!is_time || time < EARLIEST_TIME || time > LATEST_TIME - (DAYS_IN_WEEK + 1) * USECS_PER_DAY)
		refuse_value(keys[fact].name, facts[fact],
					 "a time like 2026-12-25T11:48:03, or seconds since 1970");
	return time;
}

/* Parts are listed in cores, and TRES has the cpus of them all. */
static void
count_threads(ReservationRecord *record, const Span *facts)
{
	Span text;
	int64 cores, cpus;

	if (span_to_integer(facts[CORES], &cores) && cores > 0 &&
		setting_lists(facts[TRES], "cpu=", &text) && span_to_integer(text, &cpus) && cpus > cores)
		for (int i = 0; i < record->parts.count; i++)
			record->parts.items[i].cpus *= Min(cpus / cores, PG_UINT8_MAX);
}

static bool
begins_record(Span line)
{
	return span_skip(&line, FIRST_KEY);
}

/* A name may hold spaces. */
static Span
take_name(Span *line)
{
	span_skip(line, FIRST_KEY);

	const char *copy = span_copy(*line), *end = strstr(copy, " StartTime=");
	Span name = {line->data, (int) (end ? (size_t) (end - copy) : strlen(copy))};

	*line = (Span){line->data + name.length, line->length - name.length};
	return span_trim(name);
}

static ReservationRecord
read_record(Reader *reader, Span line)
{
	Span facts[FACTS] = {0};
	ReservationRecord record = {take_name(&line)};
	bool in_comment = read_pairs(line, facts, &record);

	for (Lines ahead = reader->lines; lines_next(&ahead, &line) && !begins_record(line) &&
									  (in_comment || line.length == 0 || is_blank(line.data[0]));)
	{
		in_comment = in_comment || read_pairs(line, facts, &record);
		reader->lines = ahead;
	}
	for (int fact = 0; fact <= STATE; fact++)
		if (facts[fact].data == NULL)
			ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
					errmsg("reservation %s has no %s", quoted(record.name), keys[fact].name),
					errhint("Was the file cut short?"));
	record.during = (Period){read_time(reader, facts, START), read_time(reader, facts, END)};
	record.nodes = hostlist_expand(facts[NODES]);
	record.flags = facts[FLAGS];
	record.accounts = facts[ACCOUNTS];
	record.users = facts[USERS];
	record.groups = facts[GROUPS];
	record.qos = facts[QOS];
	record.partitions = facts[PARTITIONS];
	record.licences = facts[LICENCES];
	record.resources = facts[TRES];
	count_threads(&record, facts);
	return record;
}

ReservationRecords
scontrol_reservations(Reader *reader, Span content)
{
	ReservationRecords records = {true, .zone = reader->options.zone};
	StringInfoData text;
	int64 nodes = 0;

	span_skip(&content, BYTE_ORDER_MARK);
	initStringInfo(&text);
	utf8_append_repaired(&text, content);
	reader->lines = (Lines){{text.data, text.len}};
	name_table_init(&records.nodes, 0);
	for (Span line; lines_next_filled(&reader->lines, &line);)
	{
		if (span_is(span_trim(line), NO_RESERVATIONS))
			continue;
		if (!begins_record(line))
			ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
					errmsg("it does not begin with " FIRST_KEY),
					errhint("Give the output of scontrol show reservations."));

		ReservationRecord record = read_record(reader, line);

		nodes += record.nodes.count;
		if (nodes > MAX_RESERVED_NODES)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("the reservations have more than %d nodes in all", MAX_RESERVED_NODES));
		if (period_is_empty(record.during))
			continue;
		for (int i = 0; i < record.nodes.count; i++)
			name_table_enter(&records.nodes, span_of(record.nodes.items[i]));
		*vector_push(records.list) = record;
	}
	reader->lines.current = 0;
	return records;
}

bool
reservation_has_flag(const ReservationRecord *reservation, const char *flag)
{
	return setting_lists(reservation->flags, flag, NULL);
}

bool
reservations_explain(const ReservationRecords *reservations, Span node, Span state)
{
	return reservations->are_known && node_is_only_reserved(state) &&
		   name_table_find(&reservations->nodes, node);
}

/* It is not known who is in a group, so what is for one attracts nobody. */
static void
write_flags(StringInfo json, const ReservationRecord *record)
{
	static const char *const flags[] = {"MAINT",	 "OVERLAP",	   "FLEX",
										"ANY_NODES", "TIME_FLOAT", "NO_HOLD_JOBS_AFTER_END",
										"MAGNETIC"};
	const char *given[lengthof(flags)];
	int count = 0;

	for (size_t i = 0; i < lengthof(flags); i++)
		if (reservation_has_flag(record, flags[i]) &&
			!(record->groups.length > 0 && strcmp(flags[i], "MAGNETIC") == 0))
			given[count++] = flags[i];
	json_write_names(json, "flags", (Strings){given, count});
}

static void
write_nodes(StringInfo json, const ReservationRecord *record)
{
	if (reservation_has_flag(record, "ALL_NODES") && record->parts.count == 0)
		return;
	json_write_open(json, "nodes", '[');
	for (int i = 0; i < record->nodes.count; i++)
		json_write_string(json, NULL, record->nodes.items[i]);
	appendStringInfoChar(json, ']');
	if (record->parts.count == 0)
		return;
	json_write_open(json, "cpus", '{');
	for (int i = 0; i < record->parts.count; i++)
		json_write_integer(json, span_copy(record->parts.items[i].node),
						   record->parts.items[i].cpus);
	appendStringInfoChar(json, '}');
}

static bool
changes_its_offset(pg_tz *zone)
{
	long offset;

	return !pg_get_timezone_offset(zone, &offset);
}

/* Slurm counts days on its wall clock. */
static void
write_stretch(StringInfo json, const ReservationRecord *record, pg_tz *zone, int days_later,
			  int64 every, int64 overrun)
{
	json_write_open(json, NULL, '{');
	json_write_span(json, "name", record->name);
	json_write_time(json, "start", wall_clock_add_days(record->during.start, days_later, zone));
	json_write_time(json, "end", wall_clock_add_days(record->during.end, days_later, zone));
	if (every > 0)
		json_write_integer(json, "every", every);
	if (every >= SECS_PER_DAY && changes_its_offset(zone))
		json_write_string(json, "timezone", name_of_zone(zone));
	if (overrun > 0)
		json_write_integer(json, "overrun", overrun);
	write_nodes(json, record);
	write_flags(json, record);
	json_write_names(json, "accounts", site_names(record->accounts));
	json_write_names(json, "users", site_names(record->users));
	json_write_names(json, "qos", site_names(record->qos));
	json_write_names(json, "partitions", site_names(record->partitions));
	appendStringInfoChar(json, '}');
}

/* Slurm goes by the day on which it ends. The days of the next week stand for all later ones. */
static void
write_days(StringInfo json, const ReservationRecord *record, pg_tz *zone, int64 overrun)
{
	pg_time_t end = record->during.end / USECS_PER_SEC + SECS_FROM_1970_TO_2000;
	const struct pg_tm *wall = pg_localtime(&end, zone);
	int weekday = wall ? wall->tm_wday : 0;

	write_stretch(json, record, zone, 0, 0, overrun);
	for (int days = 1; days <= DAYS_IN_WEEK; days++)
	{
		int day = (weekday + days) % DAYS_IN_WEEK;
		bool is_weekend = day == SATURDAY || day == SUNDAY;

		if (is_weekend == reservation_has_flag(record, "WEEKEND"))
			write_stretch(json, record, zone, days, (int64) DAYS_IN_WEEK * SECS_PER_DAY, overrun);
	}
}

/* After how many seconds it comes again, or 0. */
static int64
repetition(const ReservationRecord *record)
{
	if (reservation_has_flag(record, "HOURLY"))
		return SECS_PER_HOUR;
	if (reservation_has_flag(record, "DAILY"))
		return SECS_PER_DAY;
	return reservation_has_flag(record, "WEEKLY") ? (int64) DAYS_IN_WEEK * SECS_PER_DAY : 0;
}

/* The setting is minutes, or UNLIMITED. */
static int64
overrun_seconds(Span setting)
{
	Span text = take_word(&setting);
	int64 minutes;

	if (text.length == 0)
		return 0;
	if (!span_to_integer(text, &minutes))
		return PG_INT32_MAX;
	return Min(Max(minutes, 0), PG_UINT16_MAX) * SECS_PER_MINUTE;
}

void
json_write_reservations(StringInfo json, const ReservationRecords *reservations, Span overrun)
{
	int64 seconds = overrun_seconds(overrun);

	if (!reservations->are_known)
		return;
	json_write_open(json, "reservations", '[');
	for (int i = 0; i < reservations->list.count; i++)
	{
		const ReservationRecord *record = &reservations->list.items[i];

		if (reservation_has_flag(record, "WEEKDAY") || reservation_has_flag(record, "WEEKEND"))
			write_days(json, record, reservations->zone, seconds);
		else
			write_stretch(json, record, reservations->zone, 0, repetition(record), seconds);
	}
	appendStringInfoChar(json, ']');
}
