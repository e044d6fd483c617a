#include "read/slurm/qos.h"

#include "common/json_text.h"
#include "read/slurm/json_values.h"
#include "read/slurm/limit_list.h"
#include "read/slurm/site_values.h"

enum
{
	NAME,
	PRIORITY,
	USAGE_FACTOR,
	USAGE_THRESHOLD,
	LIMIT_FACTOR,
	FLAGS,
	PREEMPTS,
	PREEMPT_MODE,
	PREEMPT_EXEMPT_TIME,
	GRACE_TIME,
	FACTS,
	FIRST_LIMIT = FACTS,
};

/* Each stands at its role's place. */
static const Heading fact_headings[] = {
	{"Name", NAME},
	{"Priority", PRIORITY},
	{"UsageFactor", USAGE_FACTOR},
	{"UsageThres", USAGE_THRESHOLD},
	{"LimitFactor", LIMIT_FACTOR},
	{"Flags", FLAGS},
	{"Preempt", PREEMPTS},
	{"PreemptMode", PREEMPT_MODE},
	{"PreemptExemptTime", PREEMPT_EXEMPT_TIME},
	{"GraceTime", GRACE_TIME},
};

static const char *const paths[FACTS] = {
	[NAME] = "name",
	[PRIORITY] = "priority",
	[USAGE_FACTOR] = "usage_factor",
	[USAGE_THRESHOLD] = "usage_threshold",
	[LIMIT_FACTOR] = "limits.factor",
	[FLAGS] = "flags",
	[PREEMPTS] = "preempt.list",
	[PREEMPT_MODE] = "preempt.mode",
	[PREEMPT_EXEMPT_TIME] = "preempt.exempt_time",
	[GRACE_TIME] = "limits.grace_time",
};

/* In JSON, and in a listing. */
static const char *const flag_names[][2] = {
	{"DENY_LIMIT", "DenyOnLimit"},
	{"ENFORCE_USAGE_THRESHOLD", "EnforceUsageThreshold"},
	{"NO_DECAY", "NoDecay"},
	{"NO_RESERVE", "NoReserve"},
	{"OVERRIDE_PARTITION_QOS", "OverPartQOS"},
	{"PARTITION_MAXIMUM_NODE", "PartitionMaxNodes"},
	{"PARTITION_MINIMUM_NODE", "PartitionMinNodes"},
	{"PARTITION_TIME_LIMIT", "PartitionTimeLimit"},
	{"RELATIVE", "Relative"},
	{"REQUIRED_RESERVATION", "RequiresReservation"},
	{"USAGE_FACTOR_SAFE", "UsageFactorSafe"},
};

static Strings
read_flags(Span text)
{
	Strings flags = site_names(text);

	for (int i = 0; i < flags.count; i++)
		for (size_t k = 0; k < lengthof(flag_names); k++)
			if (strcmp(flags.items[i], flag_names[k][0]) == 0)
				flags.items[i] = flag_names[k][1];
	flags.count = sort_distinct(flags.items, flags.count);
	return flags;
}

static double
factor_of(const Span *facts, int fact)
{
	double factor = NAN;

	if (facts[fact].length > 0 && (!span_to_float(facts[fact], &factor) || factor < 0))
		refuse_value(fact_headings[fact].name, facts[fact], "a factor");
	return factor;
}

/* A bare number counts seconds. */
static int64
duration_of(const Span *facts, int fact)
{
	return site_duration(fact_headings[fact].name, facts[fact], 1);
}

static QosRecord
describe(const Span *facts, StringInfo limits)
{
	if (facts[NAME].length == 0)
		refuse_file("a QOS has no name");

	QosRecord qos = {
		.name = span_of(span_copy(facts[NAME])),
		.priority = site_count(fact_headings[PRIORITY].name, facts[PRIORITY]),
		.usage_factor = factor_of(facts, USAGE_FACTOR),
		.usage_threshold = factor_of(facts, USAGE_THRESHOLD),
		.limit_factor = factor_of(facts, LIMIT_FACTOR),
		.limits = span_of(span_copy(json_object_finish(limits))),
		.flags = read_flags(facts[FLAGS]),
		.preempts = site_names(facts[PREEMPTS]),
		.preempt_mode = site_preempt_mode(facts[PREEMPT_MODE]),
		.preempt_exempt_time = duration_of(facts, PREEMPT_EXEMPT_TIME),
		.grace_time = duration_of(facts, GRACE_TIME),
	};

	pfree(limits->data);
	return qos;
}

Span
qos_details(const QosRecord *qos)
{
	StringInfoData json;

	json_object_begin(&json);
	json_write_names(&json, "flags", qos->flags);
	json_write_names(&json, "preempts", qos->preempts);
	json_write_names(&json, "preempt_mode", qos->preempt_mode);
	json_write_duration(&json, "preempt_exempt_time", qos->preempt_exempt_time);
	if (qos->grace_time > 0)
		json_write_duration(&json, "grace_time", qos->grace_time);
	if (!isnan(qos->usage_threshold))
		json_write_float(&json, "usage_threshold", qos->usage_threshold);
	if (!isnan(qos->limit_factor))
		json_write_float(&json, "limit_factor", qos->limit_factor);
	return json_object_finish(&json);
}

/* With the limits', so that a listing of only those is known too. */
static const Heading *
all_headings(void)
{
	Strings limits = limit_names(OF_QOS);
	Heading *headings = new_array(Heading, FACTS + limits.count + 1);

	Assert(FIRST_LIMIT + limits.count <= MAX_ROLES);
	memcpy(headings, fact_headings, sizeof(fact_headings));
	for (int i = 0; i < limits.count; i++)
		headings[FIRST_LIMIT + i] = (Heading){limits.items[i], FIRST_LIMIT + i};
	return headings;
}

QosRecords
qos_read(Reader *reader)
{
	Table *table = &reader->table;
	QosRecords list = {0};

	if (!table_open(table, &reader->lines, all_headings(), reader->options.columns,
					"sacctmgr -P show qos"))
		return list;
	while (table_next(table))
	{
		Span facts[FACTS];
		StringInfoData limits;

		json_object_begin(&limits);
		for (int i = 0; i < table->names.count; i++)
			limit_write(&limits, OF_QOS, table->names.items[i], span_trim(table->fields[i]));
		for (int fact = 0; fact < FACTS; fact++)
			facts[fact] = table_field(table, fact);
		*vector_push(list) = describe(facts, &limits);
	}
	return list;
}

QosRecords
qos_read_json(Reader *reader)
{
	SlurmRecords records = {reader, "qos"};
	QosRecords list = {0};

	for (const JsonNode *record; (record = slurm_json_next(&records)) != NULL;)
	{
		Span facts[FACTS];
		StringInfoData limits;

		json_object_begin(&limits);
		limits_write_json(&limits, OF_QOS, record);
		for (int fact = 0; fact < FACTS; fact++)
			facts[fact] = slurm_json_text(record, paths[fact]);
		for (int fact = USAGE_FACTOR; fact <= LIMIT_FACTOR; fact++)
		{
			double factor = slurm_json_float(record, paths[fact]);

			facts[fact] = span_of(isnan(factor) ? "" : float_text(factor));
		}
		*vector_push(list) = describe(facts, &limits);
	}
	return list;
}

/* A user's own file may have a name and a priority too, but beside other columns. */
bool
qos_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	const uint64 both = 1 << NAME | 1 << USAGE_FACTOR;
	const Heading *headings = all_headings();
	Table table = {0};

	if (!table_read_header(&table, line, headings))
		return (fixed_width_roles(line, headings) & both) == both;

	int others = 0;

	for (int i = 0; i < table.names.count; i++)
		if (heading_role(headings, table.names.items[i]) == NO_COLUMN)
			others++;
	return table_has(&table, NAME) && table.names.count > 1 &&
		   (others == 0 || table_has(&table, USAGE_FACTOR) || table.names.count - others > 2);
}

bool
qos_recognize_json(Subject subject, const JsonRecord *record)
{
	return slurm_json_is_of(record, "qos", "usage_factor");
}
