/* fairshare_queue: every waiting job, why it waits, and when it starts. */
#include "answer/queue.h"

#include "catalog/pg_type.h"

#include "answer/answers.h"
#include "answer/output/aside.h"
#include "answer/output/frame.h"
#include "page/schedule_pages.h"

/* A job is shown under each partition that it names, or else under the one that it is planned in. */
static bool
is_chosen(const ShownPlan *shown, const PlanRow *row)
{
	const Question *question = shown->waiting->scheduling->question;
	const CommonDetails *details = row->job->details;
	JobRecord job = {.partition = span_of(row->partition), .qos = span_of(details->qos)};
	bool is_selected = job_is_selected(question, &job);

	for (int i = 0; i < details->partitions.count && !is_selected; i++)
	{
		job.partition = span_of(details->partitions.items[i]);
		is_selected = job_is_selected(question, &job);
	}
	return is_selected && share_is_shown(&shown->waiting->shown, span_of(share_of_row(shown, row)));
}

/* Under a share, it does not tell whose job is ahead or awaited, nor what is used of a limit that others count towards. */
static const char *
detail_of(const ShownPlan *shown, const PlanRow *row)
{
	const Shown *shares = &shown->waiting->shown;
	const Verdict *verdict = verdict_of(&shown->verdicts, row);

	if (shares->tree == NULL)
		return plan_detail(shown->site, row, row->detail);
	if (verdict->holdback != NOT_HELD_BACK && verdict->stuck_behind == NULL)
		return plan_detail(NULL, row, row->detail);
	if (verdict->stuck_behind)
		return "It waits for a job that will not start until someone acts.";
	if (row->reason == REASON_PRIORITY)
		return plan_detail(NULL, row, psprintf("It is behind other jobs. %s", row->room));
	if (row->reason == REASON_DEPENDENCY)
		return "It waits for other jobs, or is not eligible yet.";
	if (row->reason == REASON_LIMIT && !share_is_shown(shares, span_of(row->limited_share)))
		return "It is stopped by a limit of a QOS, or of a share further up.";
	return plan_detail(NULL, row, row->detail);
}

static void
find_own_ids(ShownPlan *shown)
{
	const JobSet *set = shown->site->set;
	const Shown *shares = &shown->waiting->shown;
	const JobPlan *plan = &shown->verdicts.plan;

	name_table_init(&shown->own_ids, 0);
	for (const StoredJob *job = set->stored->jobs; job < set->stored->jobs + set->stored->count;
		 job++)
		if (job->ended > shown->site->origin &&
			share_is_shown(shares, span_of(stored_part(set, job, SHARED_SHARE))))
			name_table_enter(&shown->own_ids, span_of(stored_id(set, job)));
	for (const PlanRow *row = plan->rows; row < plan->rows + plan->count; row++)
		if (share_is_shown(shares, span_of(share_of_row(shown, row))))
			name_table_enter(&shown->own_ids, span_of(row->job->id));
}

/* Of some ids with commas, those that may be named; or NULL. */
static const char *
ids_shown(const ShownPlan *shown, const char *ids)
{
	const char *own = NULL;

	if (shown->waiting->shown.tree == NULL)
		return ids;
	for (Span rest = span_of(ids); rest.data;)
	{
		const NameEntry *id = name_table_find(&shown->own_ids, span_split(&rest, ','));

		if (id)
			own = own ? psprintf("%s,%s", own, id->name) : id->name;
	}
	return own;
}

static void
emit_truth(const Reply *reply, bool truth)
{
	if (reply->form == AS_CSV)
		rows_text(reply->rows, truth ? "true" : "false");
	else
		rows_put(reply->rows, BoolGetDatum(truth), true);
}

static void
emit_row(const Reply *reply, const ShownPlan *shown, const PlanRow *row)
{
	Rows *rows = reply->rows;
	const Site *site = shown->site;
	const Verdict *verdict = verdict_of(&shown->verdicts, row);
	JobForecast forecast = forecast_of_row(shown, row);
	MemoryContext caller = MemoryContextSwitchTo(rows->context);

	rows_text(rows, row->job->id);
	rows_text(rows, share_of_row(shown, row));
	rows_text(rows, row->partition);
	rows_put(rows, Int64GetDatum(row->priority), row->priority != NO_PRIORITY);
	emit_truth(reply, row->starts_now);
	rows_text(rows, plan_nodes(site, row, PG_INT32_MAX));
	rows_text(rows, reason_names[row->reason]);
	rows_text(rows, detail_of(shown, row));
	rows_time(rows, site_time(site, plan_start(row)));
	for (int quantile = 0; quantile < QUANTILES; quantile++)
		rows_time(rows, forecast_time(site, &forecast, quantile));
	rows_text(rows, basis_names[forecast.basis]);
	rows_time(rows, site_time(site, plan_end(row)));
	rows_text(rows, verdict->word ? verdict->word->reason : NULL);
	rows_time(rows, verdict->word ? verdict->word->start : NO_TIME);
	emit_truth(reply, row->is_stuck);
	rows_text(rows, row->ahead ? ids_shown(shown, row->ahead->id) : NULL);
	rows_text(rows, ids_shown(shown, row->victims));
	MemoryContextSwitchTo(caller);
	rows_emit(rows);
}

/* The sums come without labels, so that there is a series when nothing waits. */
static void
print_metrics(Reply *reply, const ShownPlan *shown)
{
	static const Described sums[] = {{"jobs", "Waiting jobs and array tasks."},
									 {"starting_jobs", "Those of them that can start now."},
									 {NULL}};
	static const Described labels[] = {{"reason", "reason"}, {"partition", "partition"}, {NULL}};
	static const Described gauges[] = {
		{"waiting_jobs", "Waiting jobs by their reason, which is none if they can start now."},
		{NULL}};
	static const Metrics metrics = {"fairshare_queue_", labels, gauges};
	NameTable counts;
	int starting = 0;

	name_table_init(&counts, sizeof(double));
	for_each_row(row, shown)
	{
		CHECK_FOR_INTERRUPTS();
		starting += (*row)->starts_now;
		pair_count(&counts, (*row)->starts_now ? "none" : reason_names[(*row)->reason],
				   (*row)->partition, 1);
	}
	print_sums(reply, metrics.prefix, sums, (double[]){shown->rows.count, starting});
	rows_of_pairs(reply, &counts, &metrics);
}

static void
print_page(Reply *reply)
{
	Frame frame = frame_of(reply->question, "Waiting jobs", NULL, 0);
	StringInfoData json;

	initStringInfo(&json);
	write_json(&json, &(Reply){.rows = reply->rows});
	queue_page_write(&reply->text, &frame, given_rows(json_parse_argument(json.data, "plan")));
}

/* The CSV has true and false, where a boolean prints t and f. */
static void
spell_out(const Rows *rows, const char *column)
{
	TupleDescInitEntry(rows->result->setDesc, (AttrNumber) (rows_column(rows, column) + 1), column,
					   TEXTOID, -1, 0);
}

/* Filters only choose the rows: the plan is of all jobs. */
static void
give_queue(Reply *reply)
{
	ShownPlan shown = {waiting_open(reply->question, PLAN_NOW)};
	const JobPlan *plan = &shown.verdicts.plan;

	shown.verdicts = verdicts_make(shown.waiting);
	shown.site = shown.verdicts.site;
	if (plan->count == 0)
		jobs_refuse_log(shown.waiting->scheduling->jobs, "so no job is known to wait");
	for (const PlanRow *row = plan->rows; row < plan->rows + plan->count; row++)
	{
		CHECK_FOR_INTERRUPTS();
		if (is_chosen(&shown, row))
			*vector_push(shown.rows) = row;
	}
	if (reply->form == AS_PROMETHEUS)
		return print_metrics(reply, &shown);

	if (shown.rows.count > 0 && wants_forecast(reply->question))
		shown.forecast = verdicts_forecast(&shown.verdicts);
	if (reply->form == AS_TEXT)
		return print_queue(reply, &shown);
	if (reply->form == AS_CSV)
	{
		spell_out(reply->rows, "starts_now");
		spell_out(reply->rows, "needs_action");
	}
	if (shown.waiting->shown.tree)
		find_own_ids(&shown);
	for_each_row(row, &shown)
		emit_row(reply, &shown, *row);
	if (reply->form == AS_HTML)
		print_page(reply);
}

const Answer queue_answer = {"fairshare_queue", QUEUE, .prepare = waiting_needs,
							 .give = give_queue};

ANSWER_FUNCTION(fairshare_queue, queue_answer);
