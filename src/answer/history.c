/* fairshare_history: use against pledge, bucket by bucket. */
#include "answer/answers.h"

#include "answer/asked.h"
#include "answer/caveats.h"
#include "answer/division.h"
#include "answer/lines.h"
#include "answer/share_pages.h"
#include "answer/study_figures.h"
#include "time/tally.h"

static const Described gauges[] = {
	{"used", "Amount times hours in the last bucket."},
	{"pledged", "What was pledged in it."},
	{"ratio", "Use over pledge in it."},
	{NULL},
};

static const Described amounts[] = {
	{"used", "Used in the last bucket."}, {"pledged", "Pledged in the last bucket."}, {NULL}};

/* The first so many gauges are in the unit of a resource, and are left out where there are several. */
#define GAUGES_WITH_UNIT 2

static const Metrics metrics = {"fairshare_bucket_", share_labels, gauges, amounts,
								.over_time = true};
static const Metrics several_metrics = {"fairshare_bucket_", share_labels,
										gauges + GAUGES_WITH_UNIT, amounts, .over_time = true};

static const TextColumn plain_table[] = {
	{"bucket"},
	{"share", INDENTED, "name"},
	{"used", HUNDREDTHS},
	{"pledged", HUNDREDTHS},
	{"ratio", HUNDREDTHS},
	{NULL},
};

static const TextColumn several_table[] = {
	{"bucket"},
	{"share", INDENTED, "name"},
	{"resource"},
	{"used", HUNDREDTHS},
	{"pledged", HUNDREDTHS},
	{"ratio", HUNDREDTHS},
	{NULL},
};

/* What the rows of one bucket have in common. */
typedef struct BucketRows
{
	TimestampTz bucket;
	JobGroup group;
	const Counted *resource;
} BucketRows;

static void
emit_line(Rows *rows, const BucketRows *common, const Listing *listing, int line, double used,
		  double pledged)
{
	rows_time(rows, common->bucket);
	rows_line(rows, listing, line);
	rows_float(rows, used);
	rows_float(rows, pledged);
	rows_float(rows, share_ratio(used, pledged));
	rows_group(rows, common->group);
	rows_counted(rows, common->resource, true);
	rows_emit(rows);
}

static void
emit_tally(const Reply *reply, const BucketRows *common, const Tally *tally, const ShareTree *last)
{
	DatedReport dated = tally_report(tally, last, SECS_PER_HOUR);
	const ShareReport *report = &dated.report;
	Listing listing = listing_of(reply->question, report->ledger, dated.above);

	for (const int *line = listing.lines; line < listing.lines + listing.count; line++)
		emit_line(reply->rows, common, &listing, *line, report->executing[*line],
				  report->pledged[*line]);
}

/* A bucket of one slice needs no tally, which costs more than its rows. */
static void
emit_slice(const Reply *reply, const BucketRows *common, const Slices *slices, double capacity)
{
	const Ledger *ledger = slices->ledger;
	double whole = slice_roll_up(slices, capacity);
	Listing listing = listing_of(reply->question, ledger, 0);

	for (const int *line = listing.lines; line < listing.lines + listing.count; line++)
		emit_line(reply->rows, common, &listing, *line,
				  exact_quotient(ledger_sums(ledger, *line), USECS_PER_HOUR),
				  ledger_pledge(ledger, *line, whole) / SECS_PER_HOUR);
}

/* A gauge has one value, which is that of the last bucket. */
static void
emit_buckets(const Reply *reply, const Study *study, JobGroup group, int resource,
			 const Capacities *capacities)
{
	Slices *slices = study_bucket_slices(study, group, resource);
	MemoryContext of_bucket = scratch_context();
	Tally *tally = NULL;

	slices->under = span_of(option(reply->question, OPTION_UNDER));
	while (slices_next(slices))
	{
		if (reply->form == AS_PROMETHEUS && slices->bucket.end != study->during.end)
			continue;

		MemoryContext caller = MemoryContextSwitchTo(of_bucket);
		BucketRows common = {slices->bucket.start, group, &study->counting->items[resource]};
		double capacity = capacity_during(capacities, resource, slices->during);
		bool is_last = slices->during.end == slices->bucket.end;

		if (tally == NULL && !is_last)
			tally = tally_new(slices->under);
		if (tally)
			tally_add_slice(tally, slices, capacity);
		else
			emit_slice(reply, &common, slices, capacity);
		if (tally && is_last)
			emit_tally(reply, &common, tally, slices->ledger->tree);
		if (is_last)
		{
			MemoryContextReset(of_bucket);
			tally = NULL;
		}
		MemoryContextSwitchTo(caller);
	}
}

static void
emit_group(Reply *reply, const Study *study, const JobGroup *group)
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	Capacities capacities = study_capacities(study, group);
	int count = study->counting->count;

	for (int i = 0; i < count; i++)
	{
		emit_buckets(reply, study, *group, i, &capacities);
		if (reply->form == AS_TEXT)
			print_table(reply, i == 0 ? study_caption(study, *group, &capacities) : NULL,
						count > 1 ? several_table : plain_table);
	}
	if (reply->form == AS_TEXT)
		print_divisions(reply, study, *group, &capacities, NULL);
	check_past_strays(study, *group);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

static void
prepare_history(Question *question)
{
	if (option_is(question, OPTION_FORMAT, "html"))
		use_page_needs(question, STUDY_PAST);
	else
		study_needs(question, STUDY_PAST);
}

static void
give_history(Reply *reply)
{
	Question *question = reply->question;
	Interval bucket = bucket_or_day(question);

	refuse_statuses(question);

	Study *study = study_open(question);
	bool has_several = study->counting->count > 1;

	study_period(study, period_wanted(question), &bucket);
	if (reply->form == AS_HTML)
		return write_use_pages(reply, study, period_wanted(question));
	reply->counting = study->counting;
	reply->metrics = has_several ? &several_metrics : &metrics;
	if (has_several)
		reply->columns = columns_around_group(
			question, "bucket name parent depth used pledged ratio resource", "unit");
	else
		reply->columns = columns_around_group(
			question, "bucket name parent depth used pledged ratio", "resource unit");
	note_data_age(reply, study);
	for (int i = 0; i < study->groups.count; i++)
		emit_group(reply, study, &study->groups.items[i]);
}

static const OptionId of_pages[] = {OPTION_EXECUTING, OPTION_QUEUED, 0};

const Answer history_answer = {"fairshare_history", HISTORY, .prepare = prepare_history,
							   .give = give_history, .refused = of_pages};

ANSWER_FUNCTION(fairshare_history, history_answer);
