#include "read/slurm/limit_list.h"

#include "common/json_text.h"
#include "read/slurm_duration.h"
#include "read/slurm/gres.h"
#include "read/slurm/json_values.h"
#include "read/slurm/site_values.h"

typedef enum LimitKind
{
	COUNT,
	TRES,
	WALL,
	NAME,
	NAMES,
} LimitKind;

typedef struct Limit
{
	const char *name;
	const char *other_name; /* in a dump or a heading */
	LimitKind kind;
	const char *paths[LIMIT_OWNERS]; /* in JSON; NULL for an owner that has no such limit */
} Limit;

static const Limit limits[] = {
	{"GrpTRES", NULL, TRES, {"max.tres.total", "limits.max.tres.total"}},
	{"GrpTRESMins", NULL, TRES, {"max.tres.group.minutes", "limits.max.tres.minutes.total"}},
	{"GrpTRESRunMins", NULL, TRES, {"max.tres.group.active", "limits.max.tres.minutes.per.qos"}},
	{"GrpJobs", NULL, COUNT, {"max.jobs.per.count", "limits.max.active_jobs.count"}},
	{"GrpJobsAccrue", NULL, COUNT, {"max.jobs.per.accruing", "limits.max.active_jobs.accruing"}},
	{"GrpSubmit", "GrpSubmitJobs", COUNT, {"max.jobs.per.submitted", "limits.max.jobs.count"}},
	{"GrpWall", NULL, WALL, {"max.per.account.wall_clock", "limits.max.wall_clock.per.qos"}},
	{"MaxTRES", "MaxTRESPerJob", TRES, {"max.tres.per.job", "limits.max.tres.per.job"}},
	{"MaxTRESMins",
	 "MaxTRESMinsPerJob",
	 TRES,
	 {"max.tres.minutes.per.job", "limits.max.tres.minutes.per.job"}},
	{"MaxTRESPerNode", NULL, TRES, {"max.tres.per.node", "limits.max.tres.per.node"}},
	{"MaxWall",
	 "MaxWallDurationPerJob",
	 WALL,
	 {"max.jobs.per.wall_clock", "limits.max.wall_clock.per.job"}},
	{"MinPrioThreshold",
	 "MinPrioThres",
	 COUNT,
	 {"min.priority_threshold", "limits.min.priority_threshold"}},

	{"MaxJobs", NULL, COUNT, {"max.jobs.active"}},
	{"MaxJobsAccrue", NULL, COUNT, {"max.jobs.accruing"}},
	{"MaxSubmit", "MaxSubmitJobs", COUNT, {"max.jobs.total"}},
	{"Priority", NULL, COUNT, {"priority"}},
	{"QOS", "QosLevel", NAMES, {"qos"}},
	{"DefaultQOS", "Def QOS", NAME, {"default.qos"}},

	{"MaxTRESPU", "MaxTRESPerUser", TRES, {NULL, "limits.max.tres.per.user"}},
	{"MaxTRESPA", "MaxTRESPerAccount", TRES, {NULL, "limits.max.tres.per.account"}},
	{"MaxTRESRunMinsPU", "MaxTRESRunMinsPerUser", TRES, {NULL, "limits.max.tres.minutes.per.user"}},
	{"MaxTRESRunMinsPA",
	 "MaxTRESRunMinsPerAccount",
	 TRES,
	 {NULL, "limits.max.tres.minutes.per.account"}},
	{"MaxJobsPU", "MaxJobsPerUser", COUNT, {NULL, "limits.max.jobs.active_jobs.per.user"}},
	{"MaxJobsPA", "MaxJobsPerAccount", COUNT, {NULL, "limits.max.jobs.active_jobs.per.account"}},
	{"MaxJobsAccruePU", "MaxJobsAccruePerUser", COUNT, {NULL, "limits.max.accruing.per.user"}},
	{"MaxJobsAccruePA",
	 "MaxJobsAccruePerAccount",
	 COUNT,
	 {NULL, "limits.max.accruing.per.account"}},
	{"MaxSubmitPU", "MaxSubmitJobsPerUser", COUNT, {NULL, "limits.max.jobs.per.user"}},
	{"MaxSubmitPA", "MaxSubmitJobsPerAccount", COUNT, {NULL, "limits.max.jobs.per.account"}},
	{"MinTRES", "MinTRESPerJob", TRES, {NULL, "limits.min.tres.per.job"}},
};

/* A dump and JSON count memory in MiB. A listing has the largest unit that gives whole halves. */
static void
append_tres(StringInfo out, const char *item)
{
	const char *unit = "MGTP";
	Span rest = span_of(item);
	int64 count;

	if (!span_skip(&rest, "mem=") || !span_to_integer(span_take_digits(&rest), &count) ||
		(rest.length > 0 && !span_is(rest, "M")) || count == 0)
	{
		appendStringInfoString(out, item);
		return;
	}
	for (; unit[1] != '\0' && count % 1024 == 0; unit++)
		count /= 1024;
	if (unit[1] != '\0' && count > 1024 && count % 512 == 0)
		appendStringInfo(out, "mem=" INT64_FORMAT ".50%c", count / 1024, unit[1]);
	else
		appendStringInfo(out, "mem=" INT64_FORMAT "%c", count, unit[0]);
}

static void
write_tres(StringInfo object, const char *key, Span value)
{
	Strings items = site_names(tres_folded(value));
	StringInfoData text;

	initStringInfo(&text);
	for (int i = 0; i < items.count; i++)
	{
		if (i > 0)
			appendStringInfoChar(&text, ',');
		append_tres(&text, items.items[i]);
	}
	json_write_string(object, key, text.data);
	pfree(text.data);
}

/* A bare wall time is in minutes, and -1 clears a limit. */
static void
write_limit(StringInfo object, const Limit *limit, Span value)
{
	int64 number;

	if (value.length == 0 || span_is(value, "-1") ||
		(limit->kind == COUNT && span_is(value, "UNLIMITED")))
		return;
	if (limit->kind == NAMES)
		json_write_names(object, limit->name, site_names(value));
	else if (limit->kind == TRES)
		write_tres(object, limit->name, value);
	else if (limit->kind == WALL && slurm_read_duration(value, SECS_PER_MINUTE, &number))
		json_write_duration(object, limit->name, number);
	else if (limit->kind == COUNT && span_to_integer(value, &number))
		json_write_integer(object, limit->name, number);
	else
		json_write_span(object, limit->name, value);
}

static const Limit *
find_limit(LimitOwner owner, Span heading)
{
	for (const Limit *limit = limits; limit < limits + lengthof(limits); limit++)
		if (limit->paths[owner] && (span_is(heading, limit->name) ||
									(limit->other_name && span_is(heading, limit->other_name))))
			return limit;
	return NULL;
}

Strings
limit_names(LimitOwner owner)
{
	VECTOR(const char *) names = {0};

	for (const Limit *limit = limits; limit < limits + lengthof(limits); limit++)
		if (limit->paths[owner])
			*vector_push(names) = limit->name;
	return (Strings){names.items, names.count};
}

void
limit_write(StringInfo object, LimitOwner owner, Span heading, Span value)
{
	const Limit *limit = value.length > 0 ? find_limit(owner, heading) : NULL;

	if (limit)
		write_limit(object, limit, value);
}

/* Before a QOS had its active_jobs, the limits on running jobs stood where those on submissions do. */
static const Limit *
limit_meant(const Limit *limit, LimitOwner owner, const JsonNode *record)
{
	if (owner != OF_QOS || json_at(record, "limits.max.jobs.active_jobs"))
		return limit;
	if (strcmp(limit->name, "MaxSubmitPU") == 0)
		return find_limit(owner, span_of("MaxJobsPU"));
	if (strcmp(limit->name, "MaxSubmitPA") == 0)
		return find_limit(owner, span_of("MaxJobsPA"));
	return limit;
}

void
limits_write_json(StringInfo object, LimitOwner owner, const JsonNode *record)
{
	for (const Limit *limit = limits; limit < limits + lengthof(limits); limit++)
	{
		const JsonNode *node = limit->paths[owner] ? json_at(record, limit->paths[owner]) : NULL;

		if (node)
			write_limit(object, limit_meant(limit, owner, record),
						limit->kind == TRES ? slurm_json_tres(node, "")
											: slurm_json_text(node, ""));
	}
}
