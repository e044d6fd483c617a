#include "answer/known_jobs.h"

bool
id_is_meant(const char *id, const char *meant)
{
	size_t length = strlen(meant);

	if (strncmp(id, meant, length) != 0)
		return false;

	Span rest = span_of(id + length);

	if (rest.length == 0 || span_skip(&rest, "_["))
		return true;
	return span_skip(&rest, "_") && span_take_digits(&rest).length > 0 && rest.length == 0;
}

bool
user_is_meant(Span owner, Span share, const char *meant)
{
	Span name = span_of(meant), user = share;

	if (span_equal(owner, name))
		return true;
	return share.data && (span_equal(share, name) || span_equal(span_split(&user, '/'), name) ||
						  (user.data && span_equal(user, name)));
}

static int
compare_words(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) : three_way(a != NULL, b != NULL);
}

/* Jobs that are not over may meet in a plan. One that is over can be mistaken only for one of its own time. */
static int
compare_ids(const KnownJob *a, const KnownJob *b)
{
	int order = strcmp(a->given_id, b->given_id);

	return order != 0 ? order
					  : three_way(a->stage == STAGE_FINISHED ? a->submitted : NO_TIME,
								  b->stage == STAGE_FINISHED ? b->submitted : NO_TIME);
}

static int
compare_runs(const KnownJob *a, const KnownJob *b)
{
	int order = strcmp(a->given_id, b->given_id);

	if (order == 0)
		order = three_way(a->submitted, b->submitted);
	if (order == 0)
		order = three_way(a->started, b->started);
	return order != 0 ? order : strcmp(a->id, b->id);
}

static int
order_by_id(const void *left, const void *right, void *unused)
{
	const KnownJob *a = left, *b = right;
	int order = compare_ids(a, b);

	return order != 0 ? order : compare_words(a->cluster, b->cluster);
}

static int
order_by_run(const void *left, const void *right, void *unused)
{
	const KnownJob *a = left, *b = right;
	int order = compare_runs(a, b);

	if (order == 0)
		order = three_way(a->stage == STAGE_FINISHED, b->stage == STAGE_FINISHED);
	return order != 0 ? order : three_way(a->line, b->line);
}

/* Clusters number their jobs alike. Where an id would stand for two jobs, the cluster comes before it. */
static void
name_clusters(KnownJob *jobs, int count)
{
	qsort_interruptible(jobs, count, sizeof(KnownJob), order_by_id, NULL);
	for (int first = 0, end; first < count; first = end)
	{
		CHECK_FOR_INTERRUPTS();
		for (end = first + 1; end < count && compare_ids(&jobs[first], &jobs[end]) == 0;)
			end++;
		while (first < end - 1 && jobs[first].cluster == NULL)
			first++;
		for (int i = first; i < end && jobs[first].cluster != jobs[end - 1].cluster; i++)
			jobs[i].id = psprintf("%s:%s", jobs[i].cluster, jobs[i].given_id);
	}
}

/* A user's own rows may split a job. Its further parts get a number. */
static void
number_parts(KnownJob *jobs, int count)
{
	qsort_interruptible(jobs, count, sizeof(KnownJob), order_by_run, NULL);
	for (int first = 0, i = 1; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (compare_runs(&jobs[first], &jobs[i]) == 0)
			jobs[i].id = psprintf("%s#%d", jobs[i].id, i - first + 1);
		else
			first = i;
	}
}

void
known_jobs_name(KnownJob *jobs, int count)
{
	name_clusters(jobs, count);
	number_parts(jobs, count);
}
