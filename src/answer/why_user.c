/* All of a user's waiting jobs: a few in full, and more in a line for each set of alike ones. */
#include "answer/why.h"

#include "answer/output/aside.h"
#include "sim/nodes/words.h"

#define MOST_IN_FULL 2
#define MOST_SETS 25
#define MOST_IDS 12

typedef VECTOR(int) RowNumbers;
typedef VECTOR(RowNumbers) AlikeSets;

/* An account has the jobs of all shares below it. */
static RowNumbers
rows_of_user(const Verdicts *verdicts, const char *name)
{
	const JobSet *set = verdicts->site->set;
	const ShareTree *tree = verdicts->waiting->scheduling->tree;
	Shown account = shown_under(tree, tree, tree ? name : NULL);
	RowNumbers own = {0};

	for (int i = 0; i < verdicts->plan.count; i++)
	{
		const StoredJob *job = verdicts->plan.rows[i].job->stored;
		Span share = span_of(stored_part(set, job, SHARED_SHARE));

		if (user_is_meant(span_of(stored_part(set, job, SHARED_OWNER)), share, name) ||
			(tree && share.data && share_is_shown(&account, share)))
			*vector_push(own) = i;
	}
	return own;
}

/* Jobs are alike if they fare the same in one partition; `closely`, only if they also ask for the same. */
static const char *
likeness_of(const Telling *telling, const PlanRow *row, bool closely)
{
	const Verdict *verdict = verdict_of(&telling->verdicts, row);
	const StoredJob *job = row->job->stored;
	const char *fate = psprintf("%d %d %d %d %d %s", row->reason, row->is_stuck, verdict->holdback,
								verdict->is_doubted, *preemption_in_words(telling, row) != '\0',
								row->partition ? row->partition : "");

	if (!closely)
		return fate;
	return psprintf("%d %d %d " INT64_FORMAT " %s", job->shared[SHARED_SHARE],
					job->shared[SHARED_REQUEST], job->shared[SHARED_DETAILS], job->time_limit,
					fate);
}

/* Those that need action come first, and then all go by the queue's order. */
static AlikeSets
sets_of(const Telling *telling, RowNumbers own, bool closely)
{
	const Verdicts *verdicts = &telling->verdicts;
	NameTable alike;
	AlikeSets sets = {0};

	name_table_init(&alike, sizeof(RowNumbers));
	for (int stuck = 1; stuck >= 0; stuck--)
		for (const int *at = own.items; at < own.items + own.count; at++)
		{
			CHECK_FOR_INTERRUPTS();
			if (verdicts->plan.rows[*at].is_stuck != stuck)
				continue;

			Span likeness = span_of(likeness_of(telling, &verdicts->plan.rows[*at], closely));
			RowNumbers *set = name_payload(&alike, name_table_enter(&alike, likeness));

			*vector_push(*set) = *at;
		}
	for (int i = 0; i < alike.entries.count; i++)
		*vector_push(sets) = *(RowNumbers *) name_payload(&alike, alike.entries.items[i]);
	return sets;
}

static const char *
others_in_words(const Verdicts *verdicts, RowNumbers set)
{
	VECTOR(const char *) ids = {0};
	int64 last = 0;

	if (set.count == 1)
		return "";
	for (int i = 1; i < set.count; i++)
	{
		const PlanRow *row = &verdicts->plan.rows[set.items[i]];

		last = Max(last, plan_start(row));
		if (i <= MOST_IDS)
			*vector_push(ids) = row->job->id;
	}
	if (set.count - 1 > MOST_IDS)
		*vector_push(ids) = psprintf("%d more", set.count - 1 - MOST_IDS);

	const char *jobs =
		psprintf("job%s %s", set.count > 2 ? "s" : "", list_in_words(ids.items, ids.count));
	const char *start = time_as(site_time(verdicts->site, last), ZONED_MINUTE);

	if (verdicts->plan.rows[set.items[0]].starts_now)
		return psprintf(" There is room for %s too.", jobs);
	return psprintf(" For a like reason, %s wait%s too%s.", jobs, set.count > 2 ? "" : "s",
					start ? psprintf(", until %s by the plan", start) : "");
}

static void
tell_of_set(Telling *telling, RowNumbers set)
{
	const PlanRow *row = &telling->verdicts.plan.rows[set.items[0]];

	reply_line(telling->reply,
			   psprintf("%s%s%s%s%s%s%s",
						standing_in_words(telling, row, psprintf("Job %s", row->job->id)),
						preemption_in_words(telling, row), priority_doubts(row->job),
						start_in_words(telling, row), scheduler_in_words(telling, row),
						unmodelled_in_words(telling, row),
						others_in_words(&telling->verdicts, set)));
}

static void
tell_counts(const Telling *telling, const char *name, RowNumbers own)
{
	const Verdicts *verdicts = &telling->verdicts;
	int starting = 0, stuck = 0;

	for (const int *at = own.items; at < own.items + own.count; at++)
	{
		starting += verdicts->plan.rows[*at].starts_now && !verdicts->items[*at].is_doubted;
		stuck += verdicts->plan.rows[*at].is_stuck;
	}
	reply_line(telling->reply,
			   psprintf("%s has %s.%s%s", name, count_in_words(own.count, "waiting job"),
						starting > 0 ? psprintf(" Of those, %d can start now.", starting) : "",
						stuck > 0 ? psprintf(" Someone has to act on %d.", stuck) : ""));
}

void
tell_of_user(Telling *telling, const char *name)
{
	Verdicts *verdicts = &telling->verdicts;
	RowNumbers own = rows_of_user(verdicts, name);

	if (own.count == 0)
		return reply_line(telling->reply, psprintf("%s has no waiting jobs.", name));
	for (int i = own.count - 1; i >= 0; i--)
		verdicts_reach(verdicts, own.items[i]);
	tell_counts(telling, name, own);
	if (own.count <= MOST_IN_FULL)
	{
		for (int i = 0; i < own.count; i++)
			tell_of_waiting_job(telling, &verdicts->plan.rows[own.items[i]]);
		return;
	}

	AlikeSets sets = sets_of(telling, own, true);

	if (sets.count > MOST_SETS)
		sets = sets_of(telling, own, false);
	for (int i = 0; i < sets.count; i++)
		tell_of_set(telling, sets.items[i]);
}
