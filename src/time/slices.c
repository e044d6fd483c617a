#include "time/slices.h"

#include "job/charge.h"

/* Joined names are this, and then a JSON array. */
#define JOINED_MARK '\x1f'
#define JOINED_NAMES 4

#define NOT_LOOKED_UP (NO_SHARE - 1)

Span
job_names_joined(const JobRecord *job)
{
	const Span names[JOINED_NAMES] = {job->share, job->account, job->partition, job->owner};
	StringInfoData out;

	initStringInfo(&out);
	appendStringInfoChar(&out, JOINED_MARK);
	appendStringInfoChar(&out, '[');
	for (int i = 0; i < JOINED_NAMES; i++)
		json_write_string(&out, NULL, span_copy(names[i]));
	appendStringInfoChar(&out, ']');
	return (Span){out.data, out.len};
}

static bool
is_joined(Span name)
{
	return name.length >= 2 && name.data[0] == JOINED_MARK && name.data[1] == '[';
}

Span
job_names_brief(const JobRecord *job)
{
	bool has_more = job->account.data || job->partition.data || job->owner.data;

	return has_more || is_joined(job->share) ? job_names_joined(job) : job->share;
}

bool
job_names_split(Span joined, JobRecord *job)
{
	Span *names[JOINED_NAMES] = {&job->share, &job->account, &job->partition, &job->owner};
	const JsonNode *elements[JOINED_NAMES];

	job->share = joined;
	if (!is_joined(joined))
		return false;
	json_elements(json_parse_argument(joined.data + 1, "job_names"), JOINED_NAMES, elements);
	for (int i = 0; i < JOINED_NAMES; i++)
		*names[i] = span_of(json_string_or_null(elements[i]));
	return true;
}

ShareRange
range_under(const ShareTree *tree, Span under)
{
	if (under.data == NULL)
		return (ShareRange){0, tree->count};

	int top = share_find(tree, under);

	return top == NO_SHARE ? (ShareRange){0} : (ShareRange){top, tree->nodes[top].end};
}

Slices *
slices_of_jobs(const DatedShares *shares, Timeline timeline, JobRecord *jobs, bool by_bucket)
{
	Slices *slices = palloc0(sizeof(Slices));
	Period period = timeline.buckets.period;

	slices->timeline = timeline;
	slices->stretches = stretches_begin(shares, period);
	slices->own = scratch_context();
	slices->of_stretch = scratch_context();
	slices->jobs = jobs;
	slices->shares = new_array(int, timeline.count);
	slices->is_plain = new_array(bool, timeline.count);
	slices->amounts = new_array(ExactSum, timeline.count);
	slices->buckets = by_bucket ? buckets_uncut(&timeline.buckets) : (Buckets){period, .count = 1};

	/* As if a slice, a bucket and a stretch had just ended. */
	slices->during.end = period.start;
	slices->bucket.end = period.start;
	slices->stretches->during.end = period.start;
	return slices;
}

Slices *
slices_begin(const DatedShares *shares, const void *stored, bool by_bucket)
{
	Timeline timeline = timeline_open(stored);
	Slices *slices =
		slices_of_jobs(shares, timeline, new_array(JobRecord, timeline.count), by_bucket);

	for (int i = 0; i < timeline.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		slices->is_plain[i] = !job_names_split(timeline.shares[i].share, &slices->jobs[i]);
	}
	return slices;
}

/* The timeline's first bucket after the slice. */
static int
step_after(const Slices *slices)
{
	const Buckets *steps = &slices->timeline.buckets;
	int step = slices->step;

	while (bucket_edge(steps, step) < slices->during.end)
		step++;
	if (bucket_edge(steps, step) != slices->during.end)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the tree changes at %s, within a bucket of the timeline",
					   time_text(slices->during.end)),
				errhint("Give share_timeline_agg the result of share_changes as its cuts."));
	return step;
}

/* Add up one name's buckets until `end`. */
static void
sum_steps(Slices *slices, int name, int end, ExactSum *sum)
{
	ShareSteps *steps = &slices->timeline.shares[name];

	for (int step = slices->step; step < end;)
	{
		if (steps->bucket == step)
			steps_advance(steps, &slices->amounts[name]);

		int until = Min(steps->bucket, end);

		exact_merge_times(sum, &slices->amounts[name], until - step);
		step = until;
	}
}

static bool
next_stretch(Slices *slices)
{
	if (!stretches_next(slices->stretches))
		return false;
	MemoryContextReset(slices->of_stretch);

	MemoryContext caller = MemoryContextSwitchTo(slices->of_stretch);

	slices->range = range_under(slices->stretches->tree, slices->under);
	if (slices->under.data)
		slices->ledger = ledger_new(slices->stretches->tree, 1);
	for (int i = 0; i < slices->timeline.count; i++)
		slices->shares[i] = NOT_LOOKED_UP;
	MemoryContextSwitchTo(caller);
	return true;
}

static Span
share_of_name(const Slices *slices, int name)
{
	const JobRecord *job = &slices->jobs[name];

	return slices->is_plain[name] ? job->share : charged_share(slices->stretches->tree, job);
}

/* The sum that a name's use goes to. */
static ExactSum *
account_of(Slices *slices, int name)
{
	int *share = &slices->shares[name];

	if (*share == NOT_LOOKED_UP)
		*share = share_find(slices->stretches->tree, share_of_name(slices, name));
	if (*share >= slices->range.first && *share < slices->range.end)
		return ledger_sums(slices->ledger, *share);
	if (slices->under.data)
		return &slices->others;
	return ledger_sums(slices->ledger, ledger_line(slices->ledger, share_of_name(slices, name)));
}

/* What the sums held was in the slice's memory. A subtree keeps its ledger for the stretch. */
static void
clear_ledger(Slices *slices)
{
	MemoryContextReset(slices->own);

	MemoryContext caller = MemoryContextSwitchTo(slices->own);

	slices->others = (ExactSum){0};
	if (slices->under.data == NULL)
		slices->ledger = ledger_new(slices->stretches->tree, 1);
	else
		for (int line = slices->range.first; line < slices->range.end; line++)
			*ledger_sums(slices->ledger, line) = (ExactSum){0};
	MemoryContextSwitchTo(caller);
}

static void
book_slice(Slices *slices)
{
	int end = step_after(slices);

	clear_ledger(slices);
	for (int i = 0; i < slices->timeline.count; i++)
	{
		ExactSum sum = {0};

		CHECK_FOR_INTERRUPTS();
		sum_steps(slices, i, end, &sum);
		if (slices->lists_idle || !exact_is_zero(&sum))
		{
			MemoryContext caller = MemoryContextSwitchTo(slices->own);

			exact_merge(account_of(slices, i), &sum);
			MemoryContextSwitchTo(caller);
		}
		exact_clear(&sum);
	}
	slices->step = end;
}

bool
slices_next(Slices *slices)
{
	TimestampTz start = slices->during.end;

	if (start == slices->stretches->during.end && !next_stretch(slices))
		return false;
	if (start == slices->bucket.end)
	{
		int next = slices->buckets.count == 1 ? 1 : bucket_at(&slices->buckets, start) + 1;

		slices->bucket = (Period){start, bucket_edge(&slices->buckets, next)};
	}
	slices->during = (Period){start, Min(slices->stretches->during.end, slices->bucket.end)};
	book_slice(slices);
	return true;
}
