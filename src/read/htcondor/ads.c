/* From a file to ads: lines of Name = value, or objects of JSON. */
#include "read/htcondor/condor.h"

#include "read/htcondor/config.h"

const char *const ad_names[AD_ATTRIBUTES] = {
	[AD_CLUSTER_ID] = "ClusterId",
	[AD_PROC_ID] = "ProcId",
	[AD_OWNER] = "Owner",
	[AD_USER] = "User",
	[AD_GROUP] = "AcctGroup",
	[AD_BATCH_NAME] = "JobBatchName",
	[AD_COMMAND] = "Cmd",
	[AD_STATUS] = "JobStatus",
	[AD_LAST_STATUS] = "LastJobStatus",
	[AD_SUBMITTED] = "QDate",
	[AD_STARTED] = "JobCurrentStartDate",
	[AD_COMPLETED] = "CompletionDate",
	[AD_ENTERED_STATUS] = "EnteredCurrentStatus",
	[AD_VACATED] = "LastVacateTime",
	[AD_SERVER_TIME] = "ServerTime",
	[AD_EPOCH_WRITTEN] = "EpochWriteDate",
	[AD_EPOCH_TYPE] = "EpochAdType",
	[AD_LAST_WALL_CLOCK] = "LastRemoteWallClockTime",
	[AD_FIRST_STARTED] = "JobStartDate",
	[AD_STARTED_BEFORE] = "JobLastStartDate",
	[AD_SHADOW_STARTS] = "NumShadowStarts",
	[AD_HOSTS] = "MaxHosts",
	[AD_SLOT_NAMES] = "AllRemoteHosts",
	[AD_GIVEN_CPUS] = "CpusProvisioned",
	[AD_GIVEN_MEMORY] = "MemoryProvisioned",
	[AD_GIVEN_GPUS] = "GPUsProvisioned",
	[AD_JOB_LIMIT] = "AllowedJobDuration",
	[AD_EXECUTE_LIMIT] = "AllowedExecuteDuration",
	[AD_USER_CPU] = "RemoteUserCpu",
	[AD_SYSTEM_CPU] = "RemoteSysCpu",
	[AD_USED_MEMORY] = "MemoryUsage",
	[AD_RESIDENT] = "ResidentSetSize",
	[AD_EXACT_RESIDENT] = "ResidentSetSize_RAW",
	[AD_BUSY_GPUS] = "GPUsAverageUsage",
	[AD_GLOBAL_ID] = "GlobalJobId",
	[AD_GROUP_AND_USER] = "AccountingGroup",
	[AD_GROUP_USER] = "AcctGroupUser",
	[AD_UNIVERSE] = "JobUniverse",
	[AD_EXIT_CODE] = "ExitCode",
	[AD_EXIT_BY_SIGNAL] = "ExitBySignal",
	[AD_HOLD_CODE] = "HoldReasonCode",
	[AD_WALL_CLOCK] = "RemoteWallClockTime",
	[AD_STARTS] = "NumJobStarts",
	[AD_ASKED_CPUS] = "RequestCpus",
	[AD_ASKED_MEMORY] = "RequestMemory",
	[AD_ASKED_GPUS] = "RequestGPUs",
	[AD_ROUTED_TO] = "RoutedToJobId",
	[AD_ROUTED_FROM] = "RoutedFromJobId",
};

/* Most of an ad's names are not ours, and find an empty slot at once. */
#define NAME_SLOTS 512

/* The first ad begins within this many lines of the top. */
#define FIRST_AD_LINES 10

/* A last line of JSON that is longer is not taken for one that was cut. */
#define LONGEST_CUT_LINE (256 << 10)

typedef struct CondorLog
{
	BatchLog batch;
	uint8 slots[NAME_SLOTS]; /* an attribute plus 1, or 0; open addressing */
} CondorLog;

/* Of a name that is not empty, in any letter case. */
static inline int
first_slot(Span name)
{
	uint32 first = (uint8) name.data[0] | 0x20, last = (uint8) name.data[name.length - 1] | 0x20;

	return (int) ((first * 131 + last * 31 + (uint32) name.length * 7) % NAME_SLOTS);
}

/* AD_ATTRIBUTES for any other. */
static inline AdAttribute
attribute_named(const CondorLog *log, Span name)
{
	for (int slot = first_slot(name); log->slots[slot] != 0; slot = (slot + 1) % NAME_SLOTS)
		if (span_is(name, ad_names[log->slots[slot] - 1]))
			return log->slots[slot] - 1;
	return AD_ATTRIBUTES;
}

void
condor_open(Reader *reader)
{
	CondorLog *log = batch_open(reader, sizeof(CondorLog), ad_names, AD_ATTRIBUTES);

	for (AdAttribute attribute = 0; attribute < AD_ATTRIBUTES; attribute++)
	{
		int slot = first_slot(span_of(ad_names[attribute]));

		while (log->slots[slot] != 0)
			slot = (slot + 1) % NAME_SLOTS;
		log->slots[slot] = attribute + 1;
	}
}

/* A file with jobs that are not over is of the queue, and tells of the present. */
Roles
condor_close(Reader *reader)
{
	bool of_queue = reader->found.seen & JOB_BIT(JOB_STATE);

	return batch_close(reader) | (of_queue ? ROLE_BIT(ROLE_STATUS) : 0);
}

/* Returns false unless the line is a name, an equals sign and the rest. */
static inline bool
split_attribute(Span line, Span *name, Span *value)
{
	const char *sign = memchr(line.data, '=', line.length);

	if (sign == NULL)
		return false;
	*name = span_trim((Span){line.data, (int) (sign - line.data)});
	*value = (Span){sign + 1, line.length - (int) (sign + 1 - line.data)};
	return name->length > 0;
}

/* Another format might take an attribute that lists names for its header, so look ahead for the id. */
bool
condor_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	bool may_look_ahead = lines->number <= FIRST_AD_LINES;
	Span name, value;
	int64 number;

	if (subject == SUBJECT_SHARES)
		return config_line_sets(line, "GROUP_NAMES");
	while (split_attribute(line, &name, &value))
	{
		if (span_is(name, ad_names[AD_CLUSTER_ID]))
			return span_to_integer(span_trim(value), &number);
		if (!may_look_ahead || !lines_next(lines, &line))
			break;
	}
	return false;
}

/* In these files a backslash escapes only a quote. Text with other quotes in it is an expression. */
static bool
read_string(Span value, Span *text)
{
	if (value.length < 2 || value.data[0] != '"' || value.data[value.length - 1] != '"')
		return false;

	Span inner = {value.data + 1, value.length - 2};

	if (memchr(inner.data, '"', inner.length) == NULL)
	{
		*text = inner;
		return true;
	}

	char *plain = palloc(inner.length);
	int length = 0;

	for (int i = 0; i < inner.length; i++)
	{
		if (inner.data[i] == '"' && (i == 0 || inner.data[i - 1] != '\\'))
			return false;
		if (inner.data[i] == '"')
			length--;
		plain[length++] = inner.data[i];
	}
	*text = (Span){plain, length};
	return true;
}

/* The last value wins. But ads that were joined with nothing between would lose all jobs but one. */
static void
set_attribute(Ad *ad, AdAttribute attribute, Span value)
{
	Span before = ad->values[attribute];
	bool is_id = attribute == AD_CLUSTER_ID || attribute == AD_PROC_ID || attribute == AD_GLOBAL_ID;

	if (value.length == 0 ||
		(value.data[0] == '"' && !memchr(value.data + 1, '"', value.length - 1)))
		refuse_value(ad_names[attribute], value, "a whole value");
	ad->is_string[attribute] = read_string(value, &value);
	if (!ad->is_string[attribute] && span_is(value, "undefined"))
		value = (Span){0};
	if (is_id && before.length > 0 && before.data[0] != '-' && !span_equal(before, value))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("%s is %s, but was %s in the same ad", ad_names[attribute], quoted(value),
					   quoted(before)),
				errhint("Put a blank line between ads, or give their files one by one."));
	ad->values[attribute] = value;
}

/* A blank line, a banner or the heading that condor_q gives a submit host. */
static inline bool
ends_ad(Span line, Ad *ad)
{
	static const char *const other_types[] = {" SPAWN ", " INPUT ", " OUTPUT ", " CHECKPOINT "};

	if (!span_skip(&line, "***"))
		return line.length == 0 || span_skip(&line, "-- ");
	for (size_t i = 0; i < lengthof(other_types); i++)
		if (span_skip(&line, other_types[i]))
			ad->values[AD_EPOCH_TYPE] = span_of(other_types[i]);
	return true;
}

bool
condor_take(Reader *reader, JobRecord *job)
{
	Lines *lines = &reader->lines;
	int64 first_line = 0;
	Ad ad = {0};

	for (Span line, name, value; lines_next(lines, &line);)
	{
		line = span_trim(line);
		if (ends_ad(line, &ad))
			break;
		if (line.data[0] == '#')
			continue;
		lines->current = lines->number;
		if (first_line == 0)
			first_line = lines->number;
		reader->line_in_doubt = reader_line_may_be_cut(reader);
		if (!split_attribute(line, &name, &value))
			refuse_file("this is not an attribute such as Name = value");

		AdAttribute attribute = attribute_named(reader->state, name);

		if (attribute != AD_ATTRIBUTES)
			set_attribute(&ad, attribute, span_trim(value));
	}
	if (lines->starved || first_line == 0 || (reader->line_in_doubt && reader->scouting))
		return false;
	lines->current = first_line;
	return condor_read_job(reader, &ad, job);
}

bool
condor_recognize_json(Subject subject, const JsonRecord *record)
{
	if (record->list[0] != '\0')
		return false;
	if (record->node == NULL)
		return true;
	json_foreach(member, record->node)
		if (span_is(span_of(member->key), ad_names[AD_CLUSTER_ID]))
			return true;
	return false;
}

static void
set_json_attribute(Ad *ad, AdAttribute attribute, const JsonNode *member)
{
	Span value = member->kind == JSON_NULL ? (Span){0} : span_of(member->text);

	ad->is_string[attribute] = member->kind == JSON_STRING && !span_skip(&value, "/Expr(");
	if (member->kind == JSON_STRING && !ad->is_string[attribute])
		value.length = Max(value.length - (int) strlen(")/"), 0);
	ad->values[attribute] = value;
}

/* Whether an object outside any list comes next, on a line that has no end so far. */
static bool
is_at_open_line(const Reader *reader)
{
	Span rest = reader->lines.rest;

	if (reader->server_text || reader->found.json.list != 0 || reader->found.json.documents != 0)
		return false;
	while (rest.length > 0 && is_blank(rest.data[0]))
		rest = (Span){rest.data + 1, rest.length - 1};
	return rest.length <= LONGEST_CUT_LINE && span_skip(&rest, "{") &&
		   !memchr(rest.data, '\n', rest.length) && !memchr(rest.data, '\r', rest.length);
}

bool
condor_take_json(Reader *reader, JobRecord *job)
{
	bool open_line = is_at_open_line(reader);
	JsonRecord record;
	Ad ad = {0};

	reader->lines.starved = open_line && reader->lines.partial;
	if (reader->lines.starved || (open_line && reader->scouting))
		return false;

	/* An object that closes is whole. */
	reader->line_in_doubt = open_line;

	bool taken = json_stream_take(&reader->lines, &reader->found.json, &record);

	reader->line_in_doubt = false;
	if (!taken || record.node == NULL)
		return false;
	json_foreach(member, record.node)
	{
		Span name = span_of(member->key);
		AdAttribute attribute =
			name.length > 0 ? attribute_named(reader->state, name) : AD_ATTRIBUTES;

		if (attribute != AD_ATTRIBUTES)
			set_json_attribute(&ad, attribute, member);
	}
	return condor_read_job(reader, &ad, job);
}
