/* Which of a site's files a question about waiting jobs reads. The past is by far the slowest to get. */
#include "answer/waiting.h"

#include "job/identity.h"

typedef struct Lookup
{
	const char *subject;
	int64 number; /* the subject as Slurm's own number for a job, or NO_COUNT */
	bool is_found;
} Lookup;

/* Whether an id such as 13_[4-8] lists the task 13_5. */
static bool
lists_task(Span id, const char *task)
{
	TaskList tasks;
	TaskRange range;
	Span list = id.data ? task_list_of(id, &tasks) : id, rest = span_of(task),
		 array = span_split(&rest, '_');
	int64 number;

	if (list.data == NULL || rest.data == NULL || !span_equal(span_split(&id, '_'), array) ||
		!span_to_integer(rest, &number))
		return false;
	while (task_range_take(&list, &range))
	{
		if (number >= range.first && number <= range.last &&
			(number - range.first) % Max(range.stride, 1) == 0)
			return true;
		span_skip(&list, ",");
	}
	return false;
}

static void
look_up(PackedJobs *rows, void *state)
{
	Lookup *lookup = state;

	for (int i = 0; i < rows->count && !lookup->is_found; i++)
	{
		JobRecord job = job_unpack(rows->items[i]);

		CHECK_FOR_INTERRUPTS();
		lookup->is_found = id_is_meant(span_copy(job_known_as(&job, 0)), lookup->subject) ||
						   (job.raw_id != NO_COUNT && job.raw_id == lookup->number) ||
						   lists_task(job.job_id, lookup->subject) ||
						   user_is_meant(job.owner, job.share, lookup->subject);
	}
}

static bool
queue_lacks_subject(const Question *question)
{
	Lookup lookup = {question->subject};

	if (!asks_for(question, WHY))
		return false;
	if (!span_to_integer(span_of(question->subject), &lookup.number))
		lookup.number = NO_COUNT;
	if (question->files->pile)
		pile_visit(question->files->pile, look_up, &lookup);
	return !lookup.is_found;
}

/* Without sshare's, past usage is that of the jobs. */
static bool
priorities_need_past(Question *question)
{
	return site_priority(question).weights[TERM_FAIRSHARE] > 0 && !past_usage(question, NULL);
}

/* Of a job's two rows the one that is read later holds, and sacct's is out of date. So the queue must come again. */
static void
forget_queue(Files *files)
{
	if (files->site || files->pile == NULL)
		return;
	pile_close(files->pile);
	files->pile = NULL;
	files->asked &= ~FILE_BIT(FILE_QUEUE);
}

void
waiting_needs(Question *question)
{
	uint32 asked = question->files->asked;

	scheduling_needs(question, FILE_QUEUE);
	if (wants_forecast(question) || !site_gives_jobs(question) || (asked & FILE_BIT(FILE_PAST)))
		return;
	question->needs.site_files &= ~FILE_BIT(FILE_PAST);
	if (!files_have_come(question, FILE_PAST - 1))
		return;

	/* The priorities tell before the queue has come, and the subject after. */
	bool has_queue = (asked & FILE_BIT(FILE_QUEUE)) != 0;

	if (has_queue ? !queue_lacks_subject(question) : !priorities_need_past(question))
		return;
	question->needs.site_files |= FILE_BIT(FILE_PAST);
	forget_queue(question->files);
}
