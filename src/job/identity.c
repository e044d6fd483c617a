#include "job/identity.h"

#include "common/name_table.h"
#include "job/stage.h"
#include "utils/builtins.h"
#include "utils/float.h"

/* Zones differ by quarters of an hour, and by 26 hours at most. A whole day is rather a daily job. */
#define ZONE_STEP (15 * USECS_PER_MINUTE)
#define WIDEST_ZONE_GAP (26 * USECS_PER_HOUR)

/* Seconds since 1970 that lost a digit lie before this, which is in 2001. */
#define TEN_DIGIT_EPOCH (INT64CONST(53315200) * USECS_PER_SEC)

/* From here on an id tells its cluster, and no other job of the federation has it. */
#define FIRST_FEDERATED_ID (1 << 26)

/* The clusters of a federation take a job within this time of each other, by their own clocks. */
#define SIBLING_DELAY (5 * USECS_PER_MINUTE)

/* Rows that have no identity go to the parts in runs of this many. */
#define ROWS_PER_RUN 16

bool
task_range_take(Span *text, TaskRange *range)
{
	bool valid = span_to_integer(span_take_digits(text), &range->first);

	range->last = range->first;
	range->stride = 1;
	if (span_skip(text, "-"))
		valid &= span_to_integer(span_take_digits(text), &range->last);
	if (span_skip(text, ":"))
		valid &= span_to_integer(span_take_digits(text), &range->stride);
	return valid && range->last >= range->first && range->last <= PG_UINT32_MAX &&
		   range->stride > 0;
}

bool
task_list_read(Span text, TaskList *list)
{
	*list = (TaskList){.count = NO_COUNT, .throttle = NO_COUNT};
	if (text.length == 0 || text.data[text.length - 1] != ']' || span_contains(text, "..."))
		return true;

	*list = (TaskList){.first = PG_INT64_MAX, .throttle = NO_COUNT};
	do
	{
		TaskRange range;

		if (!task_range_take(&text, &range))
			return false;
		list->count += (range.last - range.first) / range.stride + 1;
		list->first = Min(list->first, range.first);
		list->last = Max(list->last, range.last - (range.last - range.first) % range.stride);
	} while (span_skip(&text, ","));

	if (span_skip(&text, "%") && !span_to_integer(span_take_digits(&text), &list->throttle))
		list->throttle = NO_COUNT;
	return span_is(text, "]");
}

Span
task_list_of(Span id, TaskList *list)
{
	bool follows_number = span_take_digits(&id).length > 0 && span_skip(&id, "[");

	while (!follows_number && id.length > 0 && !span_skip(&id, "_["))
		id = (Span){id.data + 1, id.length - 1};
	return task_list_read(id, list) && list->count != NO_COUNT ? id : (Span){0};
}

int64
waiting_tasks(Span id, int64 told)
{
	TaskList list;

	return task_list_of(id, &list).data ? list.count : Max(told, 1);
}

/* Whether the id is that of an array's waiting tasks, such as 9_[8-9], and lists them all. */
static bool
lists_tasks(Span id, TaskList *list)
{
	return span_take_digits(&id).length > 0 && span_skip(&id, "_[") && task_list_read(id, list) &&
		   list->count != NO_COUNT;
}

/* The last task to start takes over the record of those that waited, so 9_[8-9] becomes 9_9. */
static Span
name_key(Span id)
{
	TaskList list;

	if (!lists_tasks(id, &list))
		return id;

	Span array = span_take_digits(&id);

	return span_of(psprintf("%.*s_" INT64_FORMAT, SPAN_FORMAT(array), list.last));
}

JobKeys
job_keys(JobIds ids)
{
	JobKeys keys = {0};
	int64 number;

	if (span_to_integer(ids.job_id, &number) && number == ids.raw_id)
		return (JobKeys){.number = ids.job_id};

	keys.name = name_key(ids.job_id);
	if (ids.raw_id != NO_COUNT)
	{
		char *digits = palloc(MAXINT8LEN + 1);

		keys.number = (Span){digits, pg_lltoa(ids.raw_id, digits)};
	}
	return keys;
}

/* The number before the underscore, which an array's tasks have in common; else all of the id. */
static Span
array_of(Span id)
{
	Span rest = id, number = span_take_digits(&rest);

	return number.length > 0 && span_skip(&rest, "_") ? number : id;
}

int
job_part(JobIds ids, int position, int parts)
{
	Span array = array_of(ids.job_id);

	if (array.length == 0)
		return position / ROWS_PER_RUN % parts;

	/* The low bits are left for the hash table in which a part's repeats are found. */
	return (int) ((name_hash(array.data, array.length) >> 20) % parts);
}

static bool
texts_differ(Span a, Span b)
{
	return a.length > 0 && b.length > 0 && !span_equal(a, b);
}

static bool
times_differ(TimestampTz a, TimestampTz b)
{
	return a != NO_TIME && b != NO_TIME && a != b;
}

/* Numbers come again, so an export with JobIDRaw alone needs the submission to bear it out. */
static bool
same_id(const JobRecord *a, const JobRecord *b)
{
	if (a->raw_id == NO_COUNT || b->raw_id == NO_COUNT)
		return span_equal(name_key(a->job_id), name_key(b->job_id));
	if (a->raw_id != b->raw_id)
		return false;
	return span_equal(array_of(a->job_id), array_of(b->job_id)) ||
		   (a->submitted != NO_TIME && a->submitted == b->submitted);
}

/* Some tasks of an array may be cancelled while others wait. */
static bool
tasks_apart(const JobRecord *a, const JobRecord *b)
{
	TaskList one, other;

	return lists_tasks(a->job_id, &one) && lists_tasks(b->job_id, &other) &&
		   (one.last < other.first || other.last < one.first);
}

static bool
runs_apart(const JobRecord *a, const JobRecord *b)
{
	return times_differ(a->started, b->started) &&
		   (a->ended <= b->started || b->ended <= a->started);
}

TimestampTz
job_reached(const JobRecord *job)
{
	if (job->ended == NO_TIME && job->started != NO_TIME && job->elapsed != NO_DURATION)
		return job->started + job->elapsed;
	return job->ended;
}

bool
job_overlaps_later(const JobRecord *job, const JobRecord *later)
{
	return job->started < later->started && job_reached(job) != NO_TIME &&
		   later->started < job_reached(job);
}

static bool
ran_before_submission(const JobRecord *job, const JobRecord *other)
{
	return job->started != NO_TIME && job->ended <= other->submitted;
}

/* A federation's job waits in each cluster that may run it, until one does. */
static bool
are_siblings(const JobRecord *a, const JobRecord *b)
{
	return a->raw_id >= FIRST_FEDERATED_ID && !((a->marks | b->marks) & MARK_OWN) &&
		   texts_differ(a->cluster, b->cluster) && a->submitted != NO_TIME &&
		   b->submitted != NO_TIME && llabs(a->submitted - b->submitted) <= SIBLING_DELAY &&
		   !texts_differ(a->owner, b->owner) && (a->started == NO_TIME || b->started == NO_TIME) &&
		   !ran_before_submission(a, b) && !ran_before_submission(b, a);
}

bool
same_amount(const JobRecord *a, const JobRecord *b)
{
	return float8_eq(a->amount, b->amount);
}

bool
is_run_seen_twice(const JobRecord *a, const JobRecord *b)
{
	return a->started != NO_TIME && a->started == b->started && same_amount(a, b) &&
		   job_stage(a) != job_stage(b) && Min(job_stage(a), job_stage(b)) == STAGE_STARTED;
}

/* Whichever field was cut short must not make a new job of it. */
static bool
could_be_cut_from(const JobRecord *cut, const JobRecord *whole)
{
	Span cluster = {whole->cluster.data, Min(whole->cluster.length, cut->cluster.length)};

	return (span_equal(cut->job_id, whole->job_id) || same_id(cut, whole)) &&
		   !texts_differ(cut->cluster, cluster) &&
		   (cut->submitted < TEN_DIGIT_EPOCH || !times_differ(cut->submitted, whole->submitted)) &&
		   (cut->started < TEN_DIGIT_EPOCH || !times_differ(cut->started, whole->started));
}

bool
same_job(const JobRecord *a, const JobRecord *b, bool one_run)
{
	bool both_submitted = a->submitted != NO_TIME && b->submitted != NO_TIME;

	if ((a->marks | b->marks) & MARK_CUT)
		return (a->marks & MARK_CUT) ? could_be_cut_from(a, b) : could_be_cut_from(b, a);
	if (!same_id(a, b))
		return false;
	if (texts_differ(a->cluster, b->cluster) || times_differ(a->submitted, b->submitted))
		return are_siblings(a, b);

	/* A user's own rows may split a job among shares, or into days. */
	if ((a->marks | b->marks) & MARK_OWN)
		return (both_submitted || is_run_seen_twice(a, b)) &&
			   !times_differ(a->started, b->started) && !texts_differ(a->share, b->share);
	if (both_submitted)
		return one_run || !(runs_apart(a, b) || tasks_apart(a, b));
	if (texts_differ(a->owner, b->owner))
		return false;
	if (a->started != NO_TIME && b->started != NO_TIME)
		return a->started == b->started || job_overlaps_later(a, b) || job_overlaps_later(b, a);
	return !times_differ(a->ended, b->ended) && !tasks_apart(a, b) &&
		   state_allows_rerun(a->state) == state_allows_rerun(b->state);
}

static bool
shifted_alike(TimestampTz a, TimestampTz b, int64 shift)
{
	/* Summer time may begin or end in between. */
	return a == NO_TIME || b == NO_TIME || b - a == shift || llabs(b - a - shift) == USECS_PER_HOUR;
}

int
zone_shift(const JobRecord *a, const JobRecord *b)
{
	if (a->submitted == NO_TIME || b->submitted == NO_TIME || !span_equal(a->job_id, b->job_id) ||
		texts_differ(a->cluster, b->cluster))
		return 0;

	int64 shift = b->submitted - a->submitted;
	const JobRecord *earlier = shift > 0 ? a : b, *later = shift > 0 ? b : a;

	if (shift % ZONE_STEP != 0 || llabs(shift) > WIDEST_ZONE_GAP || llabs(shift) == USECS_PER_DAY ||
		!shifted_alike(a->started, b->started, shift) || !shifted_alike(a->ended, b->ended, shift))
		return 0;

	/* A job that is queued again by the clock, as scrontab's are, looks the same. */
	if (state_allows_rerun(earlier->state) && later->submitted >= earlier->ended)
		return 0;
	return (int) (shift / USECS_PER_SEC);
}
