/* fairshare_waits: how long each share's jobs waited. */
#include "answer/answers.h"

#include "answer/asked.h"
#include "answer/lines.h"
#include "answer/output/aside.h"
#include "answer/share_pages.h"
#include "answer/study_figures.h"

static const Described gauges[] = {
	{"jobs", "Jobs that started in the period.", "started_jobs"},
	{"mean_wait", "Their mean wait.", "mean_seconds"},
	{"median_wait", "Wait that half of them stayed within.", "median_seconds"},
	{"p95_wait", "Wait that 95% of them stayed within.", "p95_seconds"},
	{"max_wait", "Their longest wait.", "max_seconds"},
	{"waiting", "Jobs that were waiting at the end of the period.", "waiting_jobs"},
	{NULL},
};

static const Metrics metrics = {"fairshare_waits_", share_labels, gauges};
static const Metrics bucket_metrics = {"fairshare_waits_bucket_", share_labels, gauges};

static const char *
as_range(const RowCursor *row, const char *text, const Reply *reply)
{
	double limit = cell_value(row, rows_column(row->rows, "size"));

	if (text == NULL)
		return size_words(UNKNOWN_SIZE, "-");
	return size_words(limit > 0 ? ilogb(limit) + 1 : 0, "-");
}

static const TextColumn share_columns[] = {
	{"share", INDENTED, "name", or_no_share},
	{"jobs"},
	{"mean_wait", DURATION},
	{"median_wait", DURATION},
	{"p95_wait", DURATION},
	{"max_wait", DURATION},
	{"waiting"},
	{NULL},
};

static const TextColumn *
text_columns(const Waits *waits)
{
	TextColumn *columns = new_array(TextColumn, 2 + lengthof(share_columns)), *next = columns;

	if (option_given(waits->study->question, OPTION_BUCKET))
		*next++ = (TextColumn){"bucket"};
	if (waits->sized_by)
		*next++ = (TextColumn){"size", .rewrite = as_range};
	memcpy(next, share_columns, sizeof(share_columns));
	return columns;
}

/* What the rows of one table of figures have in common. */
typedef struct WaitRows
{
	JobGroup group;
	int size;
	TimestampTz bucket;
} WaitRows;

static void
emit_figures(Rows *rows, const WaitFigures *figures, const WaitRows *common)
{
	bool has_size = common->size != UNKNOWN_SIZE;

	rows_bigint(rows, figures->jobs);
	rows_float(rows, wait_seconds(figures->mean));
	rows_float(rows, wait_seconds(figures->median));
	rows_float(rows, wait_seconds(figures->p95));
	rows_float(rows, wait_seconds(figures->longest));
	rows_bigint(rows, figures->waiting);
	rows_group(rows, common->group);
	rows_put(rows, Int64GetDatum(has_size ? size_limit(common->size) : 0), has_size);
	rows_time(rows, common->bucket);
	rows_emit(rows);
}

static const char *
times_in_words(const Waits *waits)
{
	TimestampTz from = waits->period.start;
	TimestampTz until =
		waits->period.end != DT_NOEND ? waits->period.end : waits->study->during.end;
	const char *words = "";

	if (from == DT_NOBEGIN && until == DT_NOEND)
		return " at any time";
	if (from != DT_NOBEGIN)
		words = psprintf(" from %s", wall_clock(from));
	if (until != DT_NOEND)
		words = psprintf("%s until %s", words, wall_clock(until));
	return psprintf("%s (%s)", words, name_of_zone(session_timezone));
}

static const char *
caption(const Waits *waits, JobGroup group)
{
	const char *selection = selection_in_words(waits->study->question, group);
	const char *words = psprintf("Waits of the jobs that started%s", times_in_words(waits));

	if (waits->sized_by)
		words = psprintf("%s, by their size in %s", words, unit_label(waits->sized_by, false));
	return selection ? psprintf("%s, for %s", words, selection) : words;
}

/* Most shares have no job of most sizes and buckets. */
static bool
is_skipped(const Reply *reply, const WaitFigures *figures)
{
	return reply->form == AS_TEXT && waits_have_parts(reply->question) &&
		   figures->jobs + figures->waiting == 0;
}

/* In the text the total comes last, unless one share stands for it. */
static void
emit_total(Reply *reply, const WaitTable *waited, const WaitRows *common)
{
	int lines = ledger_lines(waited->ledger), tops = 0;

	for (int line = 0; line < lines; line++)
		tops += ledger_parent(waited->ledger, line) == NO_SHARE;
	if (tops == 1 || option_given(reply->question, OPTION_UNDER) ||
		is_skipped(reply, &waited->figures[lines]))
		return;
	rows_text(reply->rows, "(all)");
	rows_text(reply->rows, NULL);
	rows_integer(reply->rows, 1);
	emit_figures(reply->rows, &waited->figures[lines], common);
}

/* Returns whether any job started or waited. */
static bool
emit_shares(Reply *reply, const Waits *waits, Branches branches, WaitRows common)
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	const WaitTable *waited = wait_tables(waits, common.group, branches);
	Listing listing = listing_of(reply->question, waited->ledger, branches.items->above);
	WaitFigures all = waited->figures[ledger_lines(waited->ledger)];

	for (const int *line = listing.lines; line < listing.lines + listing.count; line++)
	{
		if (is_skipped(reply, &waited->figures[*line]))
			continue;
		rows_line(reply->rows, &listing, *line);
		emit_figures(reply->rows, &waited->figures[*line], &common);
	}
	if (reply->form == AS_TEXT)
		emit_total(reply, waited, &common);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return all.jobs + all.waiting > 0;
}

/* Likewise. A gauge has one value, which is that of the last bucket. */
static bool
emit_group(Reply *reply, const Waits *waits, Branches branches, JobGroup group)
{
	WaitRows common = {group, UNKNOWN_SIZE, NO_TIME};
	bool has_any = false;

	if (!waits_have_parts(reply->question))
		has_any = emit_shares(reply, waits, branches, common);
	for (int i = 0; i < waits->parts.count; i++)
	{
		const WaitPart *part = &waits->parts.items[i];
		Waits some = waits_of_part(waits, part);

		has_any |= part->count > 0;
		if (reply->form == AS_PROMETHEUS && part->bucket < waits->buckets.count - 1)
			continue;
		if (waits->sized_by)
			common.size = part->size;
		if (option_given(reply->question, OPTION_BUCKET))
			common.bucket = bucket_edge(&waits->buckets, part->bucket);
		emit_shares(reply, &some, branches, common);
	}
	if (reply->form == AS_TEXT)
		print_table(reply, caption(waits, group), text_columns(waits));
	return has_any;
}

/* Only the controller knows of held jobs. */
static void
prepare_waits(Question *question)
{
	bool by_size = option_is(question, OPTION_BY, "size");

	if (!by_size)
		option_only_for(question, OPTION_RESOURCE, "waits by size");
	question->needs = (Needs){
		FOR_WAITS,
		.resources = by_size,
		.qos = selection_narrows(question),
		.site_files = FILE_BIT(FILE_SHARES) | FILE_BIT(FILE_PAST) | FILE_BIT(FILE_QUEUE),
		.required = FILE_BIT(FILE_PAST),
		.window = window_wanted(question),
	};
}

/* Billing and energy are nothing that a job waits for. */
static const Counting *
counting_of_size(const Jobs *jobs)
{
	Strings names = resources_asked_for(jobs->question);

	if (names.count > 1 || strcmp(names.items[0], "billing") == 0 ||
		strcmp(names.items[0], "energy") == 0)
		refuse("a job's size goes by one resource that it holds, such as cpu or gpu");
	return counting_open(jobs, names);
}

static Study *
study_for_waits(Question *question)
{
	Study *study = palloc0(sizeof(Study));

	*study =
		(Study){question, .shares = shares_open(question), .counting = counting_new((Strings){0})};
	study->jobs = jobs_open(question);
	jobs_require(study->jobs, ROLE_SUBMITTED, "Submit");
	jobs_require(study->jobs, ROLE_STARTED, "Start");
	selection_check(study->jobs);
	study_span(study, period_wanted(question));
	if (option_is(question, OPTION_BY, "size"))
		study->counting = counting_of_size(study->jobs);
	if (jobs_only_of_queue(study->jobs))
		caveat(question,
			   "%s shows only the queue, so jobs that had ended are missing. Add sacct's.",
			   jobs_only_of_queue(study->jobs));
	return study;
}

static void
give_waits(Reply *reply)
{
	Question *question = reply->question;
	Study *study = study_for_waits(question);
	const Waits *waits = waits_measure(study, period_wanted(question));
	bool has_buckets = option_given(question, OPTION_BUCKET), has_any = false;

	if (waits == NULL)
		refuse(TOO_MANY_WAITS ". Give a shorter period%s, or a filter.",
			   option_given(question, OPTION_BUCKET) ? ", wider buckets" : "");
	if (reply->form == AS_HTML)
		return write_share_pages(reply, &(PageParts){"Waits", study, .waits = waits});

	Branches branches = study_branches(study, option_items(question, OPTION_UNDER));

	reply->columns = columns_around_group(
		question, "name parent depth jobs mean_wait median_wait p95_wait max_wait waiting",
		has_buckets ? "bucket" : "");
	reply->metrics = has_buckets ? &bucket_metrics : &metrics;
	note_data_age(reply, study);
	for (int i = 0; i < study->groups.count; i++)
		has_any |= emit_group(reply, waits, branches, study->groups.items[i]);
	if (!has_any && study->groups.count > 0)
		caveat(question, "no job started or waited in the period");
}

const Answer waits_answer = {"fairshare_waits", WAITS, .prepare = prepare_waits,
							 .give = give_waits};

ANSWER_FUNCTION(fairshare_waits, waits_answer);
