/* fairshare_utilization: how much of the nodes' time was used, reserved, down and idle. */
#include "answer/answers.h"

#include "answer/asked.h"
#include "answer/division.h"
#include "answer/lines.h"
#include "answer/output/aside.h"
#include "answer/study_figures.h"

static const Described gauges[] = {
	{"utilization", "What jobs used of the capacity that was up in the period."}, {NULL}};

static const Described amounts[] = {
	{"total", "All that the nodes had in the period."},
	{"down", "Down or drained in the period."},
	{"planned_down", "In maintenance or powered down in the period."},
	{"used", "Used by jobs in the period."},
	{"reserved", "Reserved and unused in the period."},
	{"idle", "Up, and neither used nor reserved in the period."},
	{NULL},
};

static const Metrics metrics = {"fairshare_capacity_", no_labels, gauges, amounts,
								.over_time = true};

static const char *
as_percent(const RowCursor *row, const char *text, const Reply *reply)
{
	return text ? psprintf("%.1f%%", 100 * cell_value(row, rows_column(row->rows, "utilization")))
				: NULL;
}

static const TextColumn table[] = {
	{"bucket"},
	{"unit"},
	{"total", ROUNDED},
	{"down", ROUNDED},
	{"planned_down", ROUNDED},
	{"used", ROUNDED},
	{"reserved", ROUNDED},
	{"idle", ROUNDED},
	{"utilization", .rewrite = as_percent},
	{NULL},
};

static void
emit_bucket(Rows *rows, const Divider *divider, JobGroup group, int resource, Period bucket)
{
	Division division = divider_divide(divider, resource, bucket);

	CHECK_FOR_INTERRUPTS();
	rows_time(rows, bucket.start);
	rows_float(rows, division.total);
	rows_float(rows, division.down);
	rows_float(rows, division.planned_down);
	rows_float(rows, division.used);
	rows_float(rows, division.reserved);
	rows_float(rows, division.idle);
	rows_float(rows, division.up > 0 ? division.used / division.up : NAN);
	rows_group(rows, group);
	rows_counted(rows, &divider->study->counting->items[resource], true);
	rows_emit(rows);
}

static void
emit_group(Reply *reply, const Study *study, const JobGroup *group)
{
	Capacities capacities = study_capacities(study, group);
	Reserved reserved = reserved_find(study, *group, &capacities);
	Divider divider = divider_make(study, *group, &capacities, &reserved);
	Buckets buckets = option_given(study->question, OPTION_BUCKET)
						  ? study->buckets
						  : (Buckets){study->during, .count = 1};

	for (int i = 0; i < study->counting->count; i++)
		if (capacities.sources[i] == OF_NODES && capacities.supplies[i] == NULL)
			caveat(study->question,
				   "nothing tells of the nodes in that time, so what was down is not known");
	if (study->machines == NULL && !capacities_have_past(&capacities) &&
		!option_given(study->question, OPTION_CAPACITY))
		caveat(study->question, "the nodes%s are not known, so neither is their capacity",
			   group_partitions(study->question, group).count > 0 ? " of a partition" : "");
	for (int k = 0; k < buckets.count; k++)
		for (int i = 0; i < study->counting->count; i++)
			emit_bucket(reply->rows, &divider, *group, i, bucket_period(&buckets, k));
	if (reply->form == AS_TEXT)
		print_table(reply, study_caption(study, *group, &capacities), table);
}

static const OptionId of_shares[] = {OPTION_UNDER,	   OPTION_DEPTH,   OPTION_EXECUTING,
									 OPTION_QUEUED,	   OPTION_COMPARE, OPTION_FRACTION,
									 OPTION_GUARANTEE, OPTION_METHOD,  0};

static void
prepare_utilization(Question *question)
{
	options_only_for(question, of_shares, "a report of shares");
	if (option_is(question, OPTION_FORMAT, "html"))
		refuse("%s has no page of its own. A period's report has its figures.",
			   option_name(question, OPTION_UTILIZATION));
	if (option_is(question, OPTION_FORMAT, "prometheus"))
		option_only_for(question, OPTION_BUCKET, "other formats, since a gauge has one value");
	study_needs(question, STUDY_PAST);
	question->needs.site_files &= ~FILE_BIT(FILE_SHARES);
}

static void
give_utilization(Reply *reply)
{
	Question *question = reply->question;
	const Interval *bucket = bucket_asked(question);
	Study *study = study_open(question);

	study->shares = shares_alike(question, &(NameTable){0});
	study_period(study, period_wanted(question), bucket);
	reply->counting = study->counting;
	reply->metrics = &metrics;
	reply->columns = columns_around_group(
		question, "bucket total down planned_down used reserved idle utilization", "resource unit");
	for (int i = 0; i < study->groups.count; i++)
	{
		MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

		emit_group(reply, study, &study->groups.items[i]);
		MemoryContextSwitchTo(caller);
		MemoryContextDelete(scratch);
	}
}

const Answer utilization_answer = {"fairshare_utilization", REPORT,			  OPTION_UTILIZATION,
								   prepare_utilization,		give_utilization, .refused = of_shares};

ANSWER_FUNCTION(fairshare_utilization, utilization_answer);
